const [QUOTE, BACKSLASH, LETTER_U] = [0x22, 0x5c, 0x75];

/** JSON with each string cut to about `most` bytes, which is far cheaper to parse. A cut may split a character. */
export function abridged(json: Buffer, most = 16_384): Buffer {
  const kept: Buffer[] = [];
  let from = 0;
  for (let at = json.indexOf(QUOTE); at !== -1; at = json.indexOf(QUOTE, at + 1)) {
    const limit = ++at + most;
    let cut = at;
    while (at < json.length && json[at] !== QUOTE) {
      at += json[at] !== BACKSLASH ? 1 : json[at + 1] === LETTER_U ? 6 : 2;
      if (at <= limit) cut = at;
    }
    if (cut === at) continue;
    kept.push(json.subarray(from, cut));
    from = at;
  }
  return Buffer.concat([...kept, json.subarray(from)]);
}
