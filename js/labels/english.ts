// The texts that the widget shows. Those of tool calls are in tool-calls.json, which their lazy part holds.
// `feedback.*` is overridden by `feedback.labels`, `ticket.*` by `toolCallForm.labels`, and any key by `labels`.
import { DEFAULT_FEEDBACK_LABELS as FEEDBACK } from "./feedback.js";
import { FRAME_LABELS } from "./frame.js";

export const ENGLISH = {
  ...FRAME_LABELS,

  welcome: "Hello! How can I help you today?",
  homeTitle: "How can we help?",
  home: "Home",
  chats: "Chats",
  history: "History",
  newConversation: "New conversation",
  noHistory: "No chat history yet",
  back: "Back",
  newChat: "New chat",

  messages: "Messages",
  sources: "Sources",
  loading: "Loading...",
  answering: "Writing an answer",
  reconnecting: "Reconnecting...",
  stopped: "Stopped",
  scrollToBottom: "Scroll to bottom",
  jumpToLatest: "Jump to latest message",
  copyCode: "Copy",
  copied: "Copied",
  answerTooLong: "The rest of this answer is too long to show.",

  stop: "Stop generating",
  attachFile: "Attach file",
  attachFiles: "Attach files",
  removeFile: "Remove {name}",
  tooManyFiles: "You can attach up to {max} files.",
  invalidFileType: "{name} is not a type of file that can be sent.",
  fileTooLarge: "{name} is larger than {max}.",

  errorTitle: "Something went wrong",
  errorDescription: "The answer could not be finished. Please try again.",
  unreachable: "The server could not be reached. Check your connection and try again.",
  interrupted: "The connection was lost before the answer was complete.",
  historyFailed: "The conversation could not be loaded.",
  crashed: "The chat stopped working. Your draft is safe: reload the page to go on.",
  crashedUnsaved: "The chat stopped working. Copy your draft, then reload the page.",
  agentUnreachable: "The agent could not be reached. It may be offline, or may not allow this site (CORS).",
  filesLost: "The files of this message were not kept. Edit it to attach them again.",
  ratingFailed: "Your rating was not sent. Please try again.",
  retry: "Retry",
  edit: "Edit message",
  learnMore: "Learn more",
  partFailed: "This part of the chat could not be loaded. Check your connection.",

  copyAnswer: "Copy answer",
  openImage: "Open in a new tab",
  closeImage: "Close image",
  formSubmitted: "Form submitted.",

  "feedback.helpful": FEEDBACK.helpful,
  "feedback.notHelpful": FEEDBACK.notHelpful,
  "feedback.whatWentWrong": FEEDBACK.whatWentWrong,
  "feedback.commentPlaceholder": FEEDBACK.commentPlaceholder,
  "feedback.send": FEEDBACK.send,
  "feedback.thanks": FEEDBACK.thanks,
  "feedback.reasons.inaccurate": FEEDBACK.reasons.inaccurate,
  "feedback.reasons.incomplete": FEEDBACK.reasons.incomplete,
  "feedback.reasons.information_not_found": FEEDBACK.reasons.information_not_found,
  "feedback.reasons.technical_issue": FEEDBACK.reasons.technical_issue,
};
