// Reading what a browser's own decoder drops from a PNG: its text, and exact colours under alpha.

const SIGNATURE = 0x89504e47;
const RGBA = 6;
const utf8 = new TextDecoder();

export async function inflate(...pieces) {
  const stream = new Blob(pieces).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function chunks(bytes, wanted) {
  const view = new DataView(bytes.buffer);
  const found = [];
  if (view.getUint32(0) !== SIGNATURE) return found;
  for (let at = 8; at + 12 <= bytes.length; at += 12 + view.getUint32(at)) {
    if (utf8.decode(bytes.subarray(at + 4, at + 8)) === wanted) {
      found.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
    }
  }
  return found;
}

/** An iTXt chunk is: key, 0, whether packed, method, language, 0, translated key, 0, text. */
export async function readText(bytes, key) {
  for (const chunk of chunks(bytes, "iTXt")) {
    const end = chunk.indexOf(0);
    if (utf8.decode(chunk.subarray(0, end)) !== key) continue;
    const text = chunk.subarray(chunk.indexOf(0, chunk.indexOf(0, end + 3) + 1) + 1);
    return utf8.decode(chunk[end + 1] ? await inflate(text) : text);
  }
  return null;
}

/** RGBA bytes. A canvas multiplies by alpha, so it serves only for forms that we never write. */
export async function readPixels(bytes, width, height) {
  const [depth, kind, , , interlaced] = chunks(bytes, "IHDR")[0]?.subarray(8) ?? [];
  if (depth === 8 && kind === RGBA && !interlaced) {
    return unfilter(await inflate(...chunks(bytes, "IDAT")), 4 * width, height);
  }
  const context = new OffscreenCanvas(width, height).getContext("2d");
  const options = { colorSpaceConversion: "none" };
  context.drawImage(await createImageBitmap(new Blob([bytes]), options), 0, 0);
  return context.getImageData(0, 0, width, height).data;
}

const PREDICTORS = [
  () => 0,
  (left) => left,
  (_, up) => up,
  (left, up) => (left + up) >> 1,
  (left, up, corner) => {
    const toLeft = Math.abs(up - corner);
    const toUp = Math.abs(left - corner);
    const toCorner = Math.abs(left + up - 2 * corner);
    return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
  },
];

function unfilter(rows, stride, height) {
  const pixels = new Uint8Array(stride * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    const predict = PREDICTORS[rows[from++]];
    for (let x = 0; x < stride; x++, to++) {
      const left = x >= 4 ? pixels[to - 4] : 0;
      const up = y ? pixels[to - stride] : 0;
      const corner = y && x >= 4 ? pixels[to - stride - 4] : 0;
      pixels[to] = rows[from++] + predict(left, up, corner);
    }
  }
  return pixels;
}
