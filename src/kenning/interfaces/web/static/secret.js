// Lets in an address that lacks the secret, if this browser has had it. Unlike a cookie, storage is kept by port.

{
  const { workspace, refused } = document.documentElement.dataset;
  const address = new URL(location.href);
  const [offered, kept] = [address.searchParams.get("token"), localStorage.getItem(workspace)];
  if (!refused) {
    localStorage.setItem(workspace, offered);
  } else if (kept && kept !== offered) {
    address.searchParams.set("token", kept);
    location.replace(address);
  }
}
