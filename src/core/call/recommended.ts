// The mark with which a label says that it is recommended.

/** Models write the mark in the language of the conversation. */
const WORD = `(?:${[
  "recommended|recommandée?|recomendad[oa]|recomandat|raccomandat[oa]|consigliat[oa]|empfohlen|empfehlung|aanbevolen",
  "rekommenderas|anbefal(?:t|et)|suositeltu|zalecan[eya]|doporučen[oéý]|ajánlott|önerilen|προτείνεται",
  "рекомендуется|рекомендуем(?:ый|ая|ое)?|рекомендую|рекомендовано|מומלץ|موصى به|پیشنهادی|अनुशंसित|แนะนำ",
  "khuyến nghị|khuyên dùng|đề xuất|disarankan|direkomendasikan|推荐|推薦|建议|建議|推奨|おすすめ|オススメ|お勧め|추천|권장",
].join("|")})`;
const BRACKETED = String.raw`[*_]{0,2}[([（【［] ?${WORD} ?[)\]）】］][*_]{0,2}`;
const MARK = new RegExp(`^${BRACKETED}|(?:${BRACKETED}|(?:←|<-{1,3}|⭐| [—–-]) ?${WORD})$`, "iu");

/** The label without a mark at its start or end. A label that is nothing but a mark stays. */
export function withoutRecommendation(label: string): string {
  const [mark = ""] = MARK.exec(label) ?? [];
  // Bold that began before the mark still needs its end.
  return label.replace(MARK, mark.split("**").length === 2 ? "**" : "").trim() || label;
}
