/** The API as one paired device gets it, for a client that lives inside the daemon. A refusal is a `FarhandError`. */
export interface DeviceApi {
  /** Bytes are sent as they are, and any other body as JSON. */
  call<Reply>(method: string, url: string, body?: object): Promise<Reply>;
  download(url: string): Promise<Buffer>;
}
