import { expect, test } from 'vitest';
import { useService } from '../../e2e/testing/service.ts';

const served = useService();

test("the database holds no seat's token and no instructor's key", async () => {
  const { teacher, seat } = await served.openRoom();
  const ada = await seat('Ada Lovelace');
  const stored = served.database.serialize();
  expect(stored.includes('Ada Lovelace')).toBe(true);
  // A token begins with its seat's id, which is no secret.
  for (const { token } of [teacher, ada]) expect(stored.includes(token.slice(-20))).toBe(false);
});
