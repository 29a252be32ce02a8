/** What waits for a person: candidates, stale records, and the gaps that agents reported. */
export function reviewQueue({ records, gaps }) {
  return [
    ...records.filter((record) => record.status === "candidate"),
    ...records.filter((record) => record.status === "confirmed" && record.stale.length),
    ...gaps.map((gap) => ({ ...gap, title: gap.text, status: "gap", kind: "gap", stale: [] })),
  ];
}
