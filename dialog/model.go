package dialog

import (
	"context"
	"encoding/json"
	"slices"
)

// Mode says how much a language model does. All modes share one state machine and one set of gates.
type Mode string

// The modes.
const (
	// Deterministic uses no model.
	Deterministic Mode = "deterministic-workflow"
	// Parser asks a model about what the rules cannot read.
	Parser Mode = "llm-parser-workflow"
	// Responder is Parser, and also has the model reword replies.
	Responder Mode = "llm-parser-responder-workflow"
	// Autonomous lets a model pick among the tools of the current phase.
	Autonomous Mode = "llm-autonomous-agent"
)

// Modes returns every mode.
func Modes() []Mode { return []Mode{Deterministic, Parser, Responder, Autonomous} }

func (m Mode) valid() bool { return slices.Contains(Modes(), m) }

// Model is a chat model. Nothing that it returns is trusted.
type Model interface {
	Complete(ctx context.Context, r ModelRequest) (ModelReply, error)
}

// ModelRequest is one request to a model.
type ModelRequest struct {
	System, User string
	// Schema, if set, is the JSON schema that the reply's Text must follow.
	Schema json.RawMessage
	Tools  []Tool
	// Earlier are the tool calls made so far in this turn, with their results.
	Earlier []ToolCall
}

// Tool is a function that a model may call.
type Tool struct {
	Name, Description string
	Parameters        json.RawMessage
}

// ToolCall is a model's call of a tool.
type ToolCall struct {
	ID        string `json:"id,omitempty"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Result    string `json:"-"`
}

// ModelReply is a model's answer.
type ModelReply struct {
	Text   string     `json:"text,omitempty"`
	Calls  []ToolCall `json:"calls,omitempty"`
	Tokens Tokens     `json:"-"`
}

// Tokens counts what a request used.
type Tokens struct{ In, Out int }
