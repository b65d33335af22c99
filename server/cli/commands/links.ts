import { defineCommand } from '../definition.ts';
import {
  dataDir,
  DEFAULT_PORT,
  json,
  PLAYGROUND,
  PLAYGROUND_OPERANDS,
  token,
  unsafeNoSandbox,
} from './shared.ts';

export const SHARE = defineCommand({
  name: 'share',
  about: 'make a link to a kernel, and print its address',
  operands: PLAYGROUND_OPERANDS,
  settings: {
    ...PLAYGROUND,
    title: { flag: '--title <TEXT>', about: "the link's title" },
    notes: { flag: '--notes <F>', about: 'a Markdown file to show above the code' },
    result: { flag: '--result', about: 'run it on this host first, and include what happened' },
    check: { flag: '--check', about: 'like --result, with what Check finds on the simulator' },
    device: { flag: '--device <DEVICE>', about: 'the device for --result' },
    selfContained: {
      flag: '--self-contained',
      about: 'put the playground in the address, and store nothing',
    },
    server: {
      flag: '--server <URL>',
      about: 'the server that the link is on',
      variable: 'LANEWISE_SERVER',
      fallback: `http://127.0.0.1:${DEFAULT_PORT}`,
    },
    token,
    json,
    unsafeNoSandbox,
  },
  action: async (options, files) => (await import('../share.ts')).share(files, options),
});

export const BACKUP = defineCommand({
  name: 'backup',
  about: "copy the server's database, even while it is serving",
  operands: { '<PATH>': 'the copy to make' },
  settings: { dataDir },
  action: async (options, [path]) => (await import('../store.ts')).backup(path!, options),
});

export const REMOVE = defineCommand({
  name: 'remove',
  about: 'remove links from the server on this host, for good',
  operands: { '<LINK...>': 'addresses or ids' },
  settings: { dataDir },
  action: async (options, links) => (await import('../store.ts')).remove(links, options),
});
