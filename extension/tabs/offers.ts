/** The owner's tabs that the side panel has offered for recording. The daemon can name no other. */
const offered = new Map<string, number>();

export function offerTab(tabId: number): string {
  const offer = crypto.randomUUID();
  offered.set(offer, tabId);
  return offer;
}

/** An offer is good once. */
export function takeOffer(offer: string): number {
  const tabId = offered.get(offer);
  if (tabId === undefined) throw new Error('That tab is no longer on offer. Press Record again.');
  offered.delete(offer);
  return tabId;
}
