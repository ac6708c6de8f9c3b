import type { Message } from '../conversation.js';

/** Some templates write a turn's calls only if its content is null. */
export type Turn = Omit<Message, 'content'> & { content: string | null };

/** What a chat template is given. */
export interface Chat {
  turns: readonly Turn[];
  tools?: readonly object[];
}

/** A chat as text: with a reply, or else up to where the reply would begin. Throws if the chat is rejected. */
export type Render = (chat: Chat, reply?: Turn) => string;

export const REASONING_START = /<(?:think|thinking|thought|reasoning)>|\[THINK\]/;
export const REASONING_END = /<\/(?:think|thinking|thought|reasoning)>|\[\/THINK\]/;

/** The beginning of a text, for a message. */
export function quote(text: string): string {
  const [start] = /^.{0,40}/su.exec(text.trim())!;
  return JSON.stringify(start === text.trim() ? start : `${start}…`);
}
