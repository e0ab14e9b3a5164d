// The one vocabulary. Every surface takes its labels from here.

export const WORDS = {
  own: "Type something",
  note: "Note",
  askBack: "Ask back",
  skip: "Skip",
  submit: "Submit",
  later: "Later",
  cancel: "Cancel",
  allow: "Allow once",
  deny: "Deny",
  dismiss: "Dismiss",
  search: "Search",
  recommended: "Recommended",
  review: "Send these answers?",
  sends: "Sends",
  notSent: "not sent",
  questionNote: "Note on this question",
  requestNote: "Note on the whole request",
  askBackPrompt: "What do you need to know first?",
  noMatch: "No option matches",
  pickStays:
    "No option matches. Clear the search to keep your pick, or go to Type something to answer with these words.",
  cancelSends: "Only confirmed answers and comments go along. Notes and other text are not sent.",
  optionsOnly: "Choose one of the options.",
  unmerged: "Not sent, because it was changed elsewhere first",
  changed: "Nothing was sent, because the answers were changed elsewhere. Check them, and send again.",
  notOpen: "This question is no longer open.",
  notAwaited: "Nothing was sent, because the agent is not waiting for it. An approval is never queued.",
  notQueued: "No answer to this is queued any more.",
  keepQueued: "Keep it queued",
  takeBack: "Take back",
  takeOffer: "Use it",
  secretSaved: "Saved. Type to replace it.",
  secret: "This value will not go to the model. It gets the path of a private file.",
} as const;

export const KINDS = { reply: "Reply", approval: "Approval", notice: "Notice" } as const;
