// The one vocabulary. Every surface takes its labels from here.

export const WORDS = {
  own: "Type something",
  note: "Note",
  askBack: "Ask back",
  skip: "Skip",
  submit: "Submit",
  later: "Later",
  cancel: "Cancel",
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
  notOpen: "This question is no longer open.",
  secretSaved: "Saved. Type to replace it.",
  secret: "This value will not go to the model. It gets the path of a private file.",
} as const;
