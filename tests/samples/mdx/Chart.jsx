export default function Chart() {}
