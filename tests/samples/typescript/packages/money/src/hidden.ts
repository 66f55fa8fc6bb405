function round() {}

export function fetch() {}
