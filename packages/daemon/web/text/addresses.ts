const RASTER = /^data:image\/(png|jpeg|gif|webp|avif|bmp);base64,/

/** Where a link from a transcript may lead. Relative addresses would point at the daemon, so they are no links. */
export function linkTarget(address: string): string | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined
  return url && ['http:', 'https:', 'mailto:'].includes(url.protocol) ? url.href : undefined
}

/** Whether an image from a transcript may be shown: it must carry its own pixels. */
export function isEmbeddedRaster(address: string): boolean {
  return RASTER.test(address)
}
