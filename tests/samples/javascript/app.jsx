import fees, { add } from "./lib/fees.js";

const routes = {
  admin: {
    save() {
      add(); // @block method ::routes.admin.save @edge calls lib/fees.js::add
      fees.limit(); // @edge calls lib/fees.js::cap
    },
  },
};

export class App {
  #clicks = 0;

  #click() {
    routes.admin.save(this.#clicks); // @edge calls ::routes.admin.save @edge uses ::App.#clicks
  }

  render() {
    return <button onClick={this.#click.bind(this)} />; // @edge uses ::App.#click
  }

  async open() {
    const { vat } = await import("./lib/rates.js"); // @edge imports lib/rates.js
    vat(); // @edge calls lib/rates.js::vat
  }
}
