// Written by `repotector init`, which also updates it. It passes OpenCode's events to
// `repotector hook`, and does nothing where Repotector is not installed.
import { execFile } from "node:child_process";

const BEFORE = /before tool/;
const AFTER = /after tool/;

export const Repotector = async ({ client, directory }) => {
  const sessions = new Map();
  let ending = Promise.resolve();

  const session = (id) => {
    if (!sessions.has(id)) sessions.set(id, { id });
    return sessions.get(id);
  };
  const topOf = (it) => (it.parent ? topOf(session(it.parent)) : it);

  // Any failure gives an empty answer, which lets the action through.
  const hook = (name, it, fields) =>
    new Promise((resolve) => {
      const payload = {
        hook_event_name: name,
        cwd: directory,
        session_id: topOf(it).id,
        model: it.model,
        ...(it.parent && { agent_id: it.id, agent_type: it.agent }),
        ...fields,
      };
      const done = (_, reply) => resolve(reply);
      const child = execFile("repotector", ["hook", "opencode"], { timeout: 30_000 }, done);
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    })
      .then(JSON.parse)
      .catch(() => ({}));

  const stop = (name, it) =>
    hook(name, it, {
      last_assistant_message: it.message,
      stop_hook_active: it.isHeld,
      status: it.hasFailed ? "aborted" : "completed",
    });

  const endTurn = async (it) => {
    const { refusal } = await stop("Stop", it);
    it.isHeld = Boolean(refusal);
    if (!refusal) return;
    const body = { agent: it.agent, parts: [{ type: "text", text: refusal }] };
    await client.session.promptAsync({ path: { id: it.id }, body });
  };

  return {
    config: async (config) => {
      config.mcp ??= {};
      config.mcp.repotector ??= { type: "local", command: ["repotector", "mcp"] };
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const it = session(sessionID);
      const isBriefed = it.isBriefed;
      Object.assign(it, { agent: message.agent, model: message.model?.modelID });
      Object.assign(it, { isBriefed: true, isWorking: true, hasFailed: false });
      const start = it.parent ? "SubagentStart" : "SessionStart";
      const { context } = await hook(isBriefed ? "UserPromptSubmit" : start, it);
      if (!context || !parts.length) return;
      const place = { id: `${parts.at(-1).id}0`, sessionID, messageID: message.id };
      parts.push({ ...place, type: "text", text: context, synthetic: true });
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!BEFORE.test(tool)) return;
      const call = { tool_name: tool, tool_input: args };
      const answer = await hook("PreToolUse", session(sessionID), call);
      if (answer.refusal) throw new Error(answer.refusal);
      if (answer.args) Object.assign(args, answer.args);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const subagent = tool === "task" && sessions.get(result?.metadata?.sessionId);
      let answer = {};
      // A subagent has ended by now, so its parent is told what it broke.
      if (subagent) answer = await stop("SubagentStop", subagent);
      if (AFTER.test(tool)) {
        const call = { tool_name: tool, tool_input: args };
        answer = await hook("PostToolUse", session(sessionID), call);
      }
      const text = answer.refusal ?? answer.context;
      if (text) result.output += `\n\n${text}`;
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      session(sessionID).message = text;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") session(properties.info.id).parent = properties.info.parentID;
      const it = sessions.get(properties?.sessionID);
      if (!it) return;
      if (type === "session.error") it.hasFailed = true;
      if (type === "session.compacted") {
        it.hasFailed = false;
        await hook("PreCompact", it);
      }
      if (type === "session.idle" && it.isWorking && !it.parent) {
        it.isWorking = false;
        ending = ending.then(() => endTurn(it)).catch(() => {});
      }
    },
    dispose: async () => {
      await ending;
      for (const it of sessions.values()) {
        if (it.isBriefed && !it.parent) await hook("SessionEnd", it);
      }
    },
  };
};
