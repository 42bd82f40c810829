const AT_ONCE = 2;
const RETRY_MS = 1500;

/** Keeps the wanted addresses in memory, fetching the most urgent first, and forgets all others. */
export class Loader {
  #entries = new Map();

  constructor(read, report) {
    this.read = read;
    this.report = report;
  }

  get(address) {
    return this.#entries.get(address)?.value;
  }

  want(addresses) {
    for (const [address, entry] of this.#entries) {
      if (addresses.includes(address)) continue;
      entry.request.abort();
      this.#entries.delete(address);
    }
    const loading = [...this.#entries.values()].filter((entry) => !entry.value).length;
    const missing = addresses.filter((address) => !this.#entries.has(address));
    // What is needed right now does not wait behind what was asked for ahead of time.
    const room = Math.max(AT_ONCE - loading, missing[0] === addresses[0] ? 1 : 0);
    for (const address of missing.slice(0, room)) this.#load(address);
  }

  async #load(address) {
    const entry = { request: new AbortController() };
    this.#entries.set(address, entry);
    try {
      const response = await fetch(address, { signal: entry.request.signal });
      if (response.ok) return void (entry.value = await this.read(await response.arrayBuffer()));
      if (response.status === 422) this.report(await response.text());
    } catch {
      // Aborted, or the server is away. The editor reports the second, and this tries again.
    }
    setTimeout(() => this.#entries.get(address) === entry && this.#entries.delete(address), RETRY_MS);
  }
}
