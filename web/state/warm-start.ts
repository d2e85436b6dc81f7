/**
 * Keeps the inline entry script and tells the daemon so, which then leaves it out of the page. This works on
 * plain HTTP and costs no second download; the page's CSP hash vouches for the copy when it is run.
 */
export function keepEntry(): void {
  const script = document.getElementById('entry')?.textContent;
  if (!script) return;
  localStorage.entry = script;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is absent on plain HTTP
  document.cookie = `farhand_entry=${script.slice(2, script.indexOf('*/'))}; max-age=31536000; samesite=lax`;
}
