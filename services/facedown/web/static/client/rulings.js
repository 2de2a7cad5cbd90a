// The rulings on this browser's disputes that it has yet to show.

import { call } from "./api.js";
import { saveTable, savedTable } from "./storage.js";

/** A seat's disputes whose ruling is new to this browser. It notes whether the table has any dispute. */
export async function unreadRulings(tableId, token) {
  const { disputes = [] } = await call("AuditService/ListDisputes", { tableId }, token);
  if (disputes.length) saveTable(tableId, { disputed: true });
  return disputes.filter(isUnread);
}

export const isUnread = ({ id, tableId, ruling }) =>
  ruling && savedTable(tableId).rulingsRead?.[id] !== ruling.createTime;

export function markRead({ id, tableId, ruling }) {
  saveTable(tableId, { rulingsRead: { ...savedTable(tableId).rulingsRead, [id]: ruling.createTime } });
}
