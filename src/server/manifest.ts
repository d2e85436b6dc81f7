/** Any browser on iOS, or Safari on a Mac, which is also what an iPad says it is. */
export function isAppleBrowser(userAgent: string): boolean {
  return /iPhone|iPad|iPod/.test(userAgent) || /Macintosh.*Version\/.*Safari/.test(userAgent);
}

/** An app on Apple's Home Screen may start without the browser's cookie; `pass` pairs it on first launch. */
export function manifest(pass: string | undefined): object {
  return {
    id: '/',
    name: 'Farhand',
    short_name: 'Farhand',
    description: 'Answer your coding agents from your phone.',
    start_url: pass ? `/#pair=${encodeURIComponent(pass)}` : '/',
    scope: '/',
    display: 'standalone',
    background_color: '#f3f4f8',
    theme_color: '#f3f4f8',
    icons: [
      { src: '/icons/icon-192.png', sizes: '192x192', type: 'image/png' },
      { src: '/icons/icon-512.png', sizes: '512x512', type: 'image/png' },
      { src: '/icons/maskable-512.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
    ],
  };
}
