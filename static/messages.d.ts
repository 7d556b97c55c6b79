// Written by `python tests/session/test_messages.py` from session/messages.py and the actions' signatures.

type Cue = "play" | "end" | number;
type PageRequest = { id: number; playhead: number; actions: Action[] };
type Action = { cue?: Cue | null; gesture?: string | null } & (
  | { do: "add_run"; same_method?: boolean }
  | { do: "ask_for_table"; link: string }
  | { do: "bring_answers" }
  | { do: "change"; values: Record<string, unknown>; typed?: boolean }
  | { do: "clear_answers" }
  | { do: "close_lesson" }
  | { do: "continue_here" }
  | { do: "cycle"; name: string; by?: number; among?: unknown[] }
  | { do: "discard_draft"; name: string }
  | { do: "dismiss" }
  | { do: "export"; kind: string; [name: string]: unknown }
  | { do: "fit_own"; which?: string }
  | { do: "go_on" }
  | { do: "lesson_back" }
  | { do: "lesson_forward" }
  | { do: "let_go" }
  | { do: "look"; aspect?: number | null; window?: number[] | null }
  | { do: "new_draw" }
  | { do: "new_weights" }
  | { do: "nudge_eta"; by: number }
  | { do: "open_lesson"; name: string; part?: number; revealed?: boolean }
  | { do: "open_link"; link: string; stay?: boolean }
  | { do: "own_start"; own: boolean }
  | { do: "pick"; slot: string; x: number; y: number }
  | { do: "pick_columns"; feature: string; target: string; more?: string[] }
  | { do: "place_start"; x: number; y: number }
  | { do: "read_again"; values: Record<string, string> }
  | { do: "redo" }
  | { do: "remove_run"; index: number }
  | { do: "restore_answers"; owner: string; lesson: string; saved: Record<string, string> }
  | { do: "restore_view" }
  | { do: "reveal"; at?: number | null }
  | { do: "show_runs" }
  | { do: "slide"; name: string; position: number }
  | { do: "tune" }
  | { do: "type_formula" }
  | { do: "undo" }
  | { do: "upload"; title: string; size: number; ticket: number; link?: string | null; is_restored?: boolean }
  | { do: "upload_piece"; offset: number; piece: string }
  | { do: "usual_start" }
);

/** The latest of every part. A message holds only those that have changed. */
interface Parts {
  [region: `html:${string}`]: string;
  [slot: `chart:${string}`]: Chart | null;
  [slot: `background:${string}`]: Background | null;
  answers: number;
  progress: number | null;
  waiting: boolean;
  address: string | null;
  plots: Record<string, string>;
  notice: string;
  cue: "play" | "end" | number;
  link: string;
  stepInLink: number | null;
  history: Record<string, boolean>;
  looks: Record<string, string | boolean>;
  start: number[];
  run: Run | Run;
  growing: boolean;
  awaitsVerdict: boolean;
  steps: number;
  outOfView: boolean;
  followsPlayhead: boolean;
  relief: Relief | null;
  reliefMesh: Mesh;
  coefficients: Uint8Array<ArrayBuffer> | null;
  linkCaveat: string;
  linkWithRows: string | null;
  linkOpened: boolean;
  awaitedTable: "asked for" | "missed" | null;
  uploadTicket: number | null;
  uploadLimit: { bytes: number; refusal: string };
  download: { name: string; content: Uint8Array<ArrayBuffer>; caveats: string[]; isStill: boolean };
  homework: { owner: string; lesson: string; saved: Record<string, string> | null; heading: string; links: string[]; fileName: string } | null;
  forgottenAnswers: string[];
  command: { text: string; advice: string };
}
