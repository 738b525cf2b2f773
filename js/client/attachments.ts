import { formatSize, isInlineImage, isSafeAttachmentUrl } from "#glue/sago.js";
import type { AgoAttachment } from "./types.js";

/** `url`, if it resolves to `http:`, `https:` or `blob:`. */
export function safeAttachmentUrl(url: string | null | undefined): string | undefined {
  return typeof url === "string" && isSafeAttachmentUrl(url) ? url : undefined;
}

/** Whether a stored file may be shown as an `<img>`. */
export function canInlineImage(file: Pick<AgoAttachment, "isSafeImage" | "contentType" | "url">): boolean {
  return isInlineImage(file?.isSafeImage === true, String(file?.contentType)) && Boolean(safeAttachmentUrl(file.url));
}

/** Such as `1.5 KB`. `""` for a size that is absent or negative. */
export function formatFileSize(bytes: number | null | undefined): string {
  return typeof bytes === "number" && bytes >= 0 ? formatSize(bytes) : "";
}
