// Written by `kenning init`, which rewrites and removes this file for as long as it starts with this line.
import { execFile } from "node:child_process"

const EDITING = ["edit", "multiedit", "write", "apply_patch"]

export const Kenning = async ({ client, directory }) => {
  // A hook that fails, or a Kenning that is not installed, has nothing to say.
  const hook = (hook_event_name, session_id, more) =>
    new Promise((resolve) => {
      const child = execFile("kenning", ["hook"], { cwd: directory, timeout: 60_000 }, (_, reply) => resolve(reply))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...more }))
    })
      .then(JSON.parse)
      .catch(() => ({}))
  const turns = new Map()
  const sentBack = new Set()
  const notes = new Map()

  return {
    "chat.message": async ({ sessionID }, { message }) => {
      turns.set(sessionID, { agent: message.agent, model: message.model })
      await hook("UserPromptSubmit", sessionID)
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!EDITING.includes(tool)) return
      const reply = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args })
      if (reply.hookSpecificOutput) notes.set(callID, reply.hookSpecificOutput.additionalContext)
    },
    "tool.execute.after": async ({ callID }, result) => {
      if (notes.has(callID)) result.output += `\n\n${notes.get(callID)}`
      notes.delete(callID)
    },
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (type === "session.error") turns.delete(id) // The user has stopped it, or its model has failed.
      const turn = type === "session.idle" && turns.get(id)
      if (!turn) return
      turns.delete(id)
      if ((await client.session.get({ path: { id } })).data?.parentID) return // A subagent has answered already.
      const { reason } = await hook("Stop", id, { stop_hook_active: sentBack.delete(id) })
      if (!reason) return
      sentBack.add(id)
      await client.session.promptAsync({ path: { id }, body: { ...turn, parts: [{ type: "text", text: reason }] } })
    },
  }
}
