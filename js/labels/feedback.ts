/** The English texts that `feedback.labels` overrides. */
export const DEFAULT_FEEDBACK_LABELS = {
  helpful: "Helpful",
  notHelpful: "Not helpful",
  whatWentWrong: "What went wrong?",
  commentPlaceholder: "Anything else? (optional)",
  send: "Send",
  thanks: "Thanks, this was reported.",
  reasons: {
    inaccurate: "Inaccurate",
    incomplete: "Incomplete",
    information_not_found: "Information not found",
    technical_issue: "Technical issue",
  },
};
