declare module "bidi-js" {
  interface Bidi {
    getEmbeddingLevels(text: string, direction: "ltr" | "rtl"): object;
    getReorderedIndices(text: string, levels: object): number[];
  }
  export default function bidiFactory(): Bidi;
}
