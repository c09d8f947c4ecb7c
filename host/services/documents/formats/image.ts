import photon, { type PhotonImage } from "@silvia-odwyer/photon-node";
import { imageMeta } from "image-meta";
import type { Picture } from "../extraction.ts";
import { MAX_IMAGE_PIXELS, MAX_PICTURE_BYTES, MAX_PICTURE_SIDE, tooLarge } from "../limits.ts";

/** The types that every model which can see accepts. */
const ACCEPTED: Readonly<Record<string, string>> = { png: "image/png", jpg: "image/jpeg", webp: "image/webp" };
const JPEG_QUALITY = 70;
/** A triangle filter: fast, and smooth enough for small print. */
const FILTER = 2;

/** An image file as a model can take it: upright, and within the limits. */
export function imagePicture(bytes: Buffer): Picture {
  const { type = "", width, height, orientation = 1 } = imageMeta(bytes);
  if (width * height > MAX_IMAGE_PIXELS) throw tooLarge(`it has over ${MAX_IMAGE_PIXELS / 1e6} million pixels`);
  // Decoded in any case, since a damaged picture can make a model's provider refuse the whole conversation.
  const image = photon.PhotonImage.new_from_byteslice(bytes);
  const mimeType = ACCEPTED[type];
  if (
    mimeType &&
    orientation === 1 &&
    bytes.length <= MAX_PICTURE_BYTES &&
    Math.max(width, height) <= MAX_PICTURE_SIDE
  ) {
    image.free();
    return dataUrl(mimeType, bytes);
  }
  const small = scaled(image, Math.min(MAX_PICTURE_SIDE / Math.max(width, height), 1));
  const pixels = { rgba: small.get_raw_pixels(), width: small.get_width(), height: small.get_height() };
  small.free();
  return jpegPicture(uprightOnWhite(pixels, orientation));
}

export interface Pixels {
  readonly rgba: Uint8Array;
  readonly width: number;
  readonly height: number;
}

export function jpegPicture({ rgba, width, height }: Pixels): Picture {
  for (let image = new photon.PhotonImage(rgba, width, height); ; ) {
    const jpeg = image.get_bytes_jpeg(JPEG_QUALITY);
    if (jpeg.length <= MAX_PICTURE_BYTES) {
      image.free();
      return dataUrl("image/jpeg", jpeg);
    }
    image = scaled(image, 0.95 * Math.sqrt(MAX_PICTURE_BYTES / jpeg.length));
  }
}

function dataUrl(mimeType: string, bytes: Uint8Array): Picture {
  return `data:${mimeType};base64,${Buffer.from(bytes).toString("base64")}`;
}

/** Frees `image`. */
function scaled(image: PhotonImage, factor: number): PhotonImage {
  if (factor === 1) return image;
  const side = (length: number): number => Math.max(Math.round(length * factor), 1);
  const result = photon.resize(image, side(image.get_width()), side(image.get_height()), FILTER);
  image.free();
  return result;
}

/** A camera stores its pixels as it was held, and notes the turn in Exif. JPEG would make what is transparent black. */
function uprightOnWhite({ rgba, width, height }: Pixels, orientation: number): Pixels {
  const [flipsX, flipsY, swaps] = [
    [2, 3, 7, 8].includes(orientation),
    [3, 4, 6, 7].includes(orientation),
    orientation >= 5,
  ];
  const result = new Uint8Array(rgba.length).fill(255);
  for (let y = 0, from = 0; y < height; y++) {
    for (let x = 0; x < width; x++, from += 4) {
      const [across, down] = [flipsX ? width - 1 - x : x, flipsY ? height - 1 - y : y];
      const to = 4 * (swaps ? across * height + down : down * width + across);
      const opacity = (rgba[from + 3] as number) / 255;
      for (let colour = 0; colour < 3; colour++)
        result[to + colour] = 255 - (255 - (rgba[from + colour] as number)) * opacity;
    }
  }
  return swaps ? { rgba: result, width: height, height: width } : { rgba: result, width, height };
}
