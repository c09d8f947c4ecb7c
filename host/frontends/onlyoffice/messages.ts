// What the plugin says to a person, in each language that it has. A tool's own sentence comes from its package.
import type { Alias } from "./services/index.ts";

/** The services that a person is told about. A shorthand is told as the general service that it uses. */
export type Told = Exclude<Alias, `editor.${string}`>;

export interface Messages {
  readonly allowOnce: string;
  readonly allowAlways: string;
  readonly deny: string;
  readonly ok: string;
  readonly alwaysMeans: string;
  readonly undo: string;
  readonly everything: string;
  readonly cursor: string;
  readonly services: Readonly<Record<Told, string>>;
  worksOn(place: string): string;
  can(abilities: string[]): string;
  paragraphs(count: number, first: string, last: string): string;
  cells(address: string, sheet: string): string;
  slide(number: number, title: string): string;
  notAdded(name: string): string;
}

const ENGLISH: Messages = {
  allowOnce: "Allow once",
  allowAlways: "Allow in this document",
  deny: "Deny",
  ok: "OK",
  alwaysMeans: '"Allow in this document" lets this tool run anywhere in it without asking, until you close it.',
  undo: "One Undo takes back what it changes in the document.",
  everything: "the whole document",
  cursor: "the place of the cursor",
  services: {
    "text.read": "read the text",
    "text.write": "replace the text",
    "text.annotate": "add comments or footnotes",
    "text.insert": "insert next to the text",
    "text.format": "format the text",
    "sheet.read": "read the cells",
    "sheet.write": "change the cells",
    "sheet.annotate": "comment on the cells",
    "sheet.insert": "add charts or pictures",
    "sheet.format": "format the cells",
    "sheet.rules": "change conditional formatting",
    "sheet.arrange": "sort, filter or pivot the cells",
    "slides.read": "read slides",
    "slides.write": "replace text on slides",
    "slides.annotate": "add speaker notes",
    "slides.insert": "insert on slides",
    "slides.format": "change backgrounds",
    "slides.arrange": "add, copy or delete slides",
    "model.ask": "ask your model",
    "model.image": "have your model draw",
  },
  worksOn: (place) => `It works on: ${place}`,
  can: (abilities) => `In the editor it can only ${new Intl.ListFormat("en-GB").format(abilities)}.`,
  paragraphs: (count, first, last) => `${count} paragraphs, from ${first} to ${last}`,
  cells: (address, sheet) => `${address} of ${sheet}`,
  slide: (number, title) => `slide ${number}${title && `, ${title}`}`,
  notAdded: (name) => `The tools of "${name}" could not be added to the AI agent.

Check that the AI plugin is installed and turned on. If it is, this plugin does not fit its version (it was made for 3.2.3): add the helper files that were exported with it to the AI plugin.`,
};

const CHINESE: Messages = {
  allowOnce: "允许一次",
  allowAlways: "在此文档中允许",
  deny: "拒绝",
  ok: "确定",
  alwaysMeans: "选择“在此文档中允许”后，此工具可在本文档的任何位置运行而不再询问，直到文档关闭。",
  undo: "撤销一次即可还原它对文档的更改。",
  everything: "整个文档",
  cursor: "光标所在位置",
  services: {
    "text.read": "读取文本",
    "text.write": "替换文本",
    "text.annotate": "添加批注和脚注",
    "text.insert": "在文本前后插入内容",
    "text.format": "设置文本格式",
    "sheet.read": "读取单元格",
    "sheet.write": "更改单元格",
    "sheet.annotate": "为单元格添加批注",
    "sheet.insert": "添加图表和图片",
    "sheet.format": "设置单元格格式",
    "sheet.rules": "更改条件格式",
    "sheet.arrange": "排序、筛选和添加数据透视表",
    "slides.read": "读取幻灯片",
    "slides.write": "替换幻灯片文本",
    "slides.annotate": "添加演讲者备注",
    "slides.insert": "在幻灯片中插入内容",
    "slides.format": "更改背景",
    "slides.arrange": "添加、复制和删除幻灯片",
    "model.ask": "询问您的模型",
    "model.image": "让您的模型生成图片",
  },
  worksOn: (place) => `作用范围：${place}`,
  can: (abilities) => `在编辑器中，它只能：${abilities.join("；")}。`,
  paragraphs: (count, first, last) => `从 ${first} 到 ${last}，共 ${count} 段`,
  cells: (address, sheet) => `工作表 ${sheet} 的 ${address}`,
  slide: (number, title) => `第 ${number} 张幻灯片${title && ` ${title}`}`,
  notAdded: (name) => `无法将“${name}”的工具添加到 AI 智能体。

请确认 AI 插件已安装并启用。如果已启用，则本插件与其版本不兼容（本插件适用于 3.2.3）：请将随本插件导出的辅助文件添加到 AI 插件中。`,
};

/** The language of an editor's locale, such as "zh" for "zh-CN". */
export function languageOf(locale: string | undefined): string {
  return (locale ?? "en").slice(0, 2).toLowerCase();
}

export function messagesIn(locale: string | undefined): Messages {
  return languageOf(locale) === "zh" ? CHINESE : ENGLISH;
}

/** Apart from the rest, because it is all that the AI plugin's frame needs. */
export function busyMessage(locale: string | undefined): string {
  return languageOf(locale) === "zh" ? "Toolcell 正在处理…" : "Toolcell is working…";
}
