// Package plugin is the contract between an engine and its plugins: a versioned
// gRPC service over hashicorp/go-plugin. A plugin implements [Plugin] and calls
// [Serve]; an engine calls [Launch]. [Simple] makes a plugin out of a few
// functions. The package knows no cloud.
package plugin

import (
	"context"
	"errors"
	"time"
)

// ProtocolVersion is the version of the contract that this package speaks.
const ProtocolVersion = 1

// Plugin is what both sides of the contract see. Its methods are called
// concurrently. A plugin keeps nothing durable: what must last goes to the
// engine as [Changes].
type Plugin interface {
	// Describe says what the plugin is.
	Describe(ctx context.Context) (Description, error)
	// Validate checks a subject offline, as if it were about to be made. Of the
	// proposal, the diagnostics, attributes, claim and lists of secret, public
	// and provided names count.
	Validate(ctx context.Context, subject *Subject) (Proposal, error)
	// Plan opens the planning of one run.
	Plan(ctx context.Context) (Planner, error)
	// Invoke runs one operation. The result counts even beside an error, so a
	// half-made resource stays known. An error is final unless it wraps a
	// [RetryableError].
	Invoke(ctx context.Context, call *Invocation, host Host) (Result, error)
}

// Planner answers the questions of one run, concurrently, and may reuse what
// it has read until it is closed. It changes nothing.
type Planner interface {
	// Propose says what reaching the goal would take. It also reports all that
	// Validate would, since an engine need not call both.
	Propose(ctx context.Context, subject *Subject, goal Goal) (Proposal, error)
	Close() error
}

// Host is the engine, as a running operation sees it.
type Host interface {
	Log(level Level, message string)
	// Progress says what the operation is doing or waiting for now.
	Progress(message string)
	// Checkpoint returns once the changes are durable. After an error the
	// operation must change nothing more.
	Checkpoint(ctx context.Context, changes Changes) error
	// Secret reads one of the deployment's named secrets.
	Secret(ctx context.Context, name string) (value string, found bool, err error)
}

// Description is a plugin's account of itself.
type Description struct {
	Name    string // the package name, such as cloudify-gcp-plugin
	Version string
	Schema  []byte // its plugin.yaml
	// Rehearses promises that the plugin touches nothing real while
	// [Environment.SandboxURL] is set.
	Rehearses bool
	// Inspects promises that the plugin honours [Invocation.ReadOnly] and
	// [GoalOperate]. One that does not is sent neither.
	Inspects bool
}

// Level is the weight of a log line or a diagnostic.
type Level int

// The levels, lightest first.
const (
	LevelDebug Level = iota
	LevelInfo
	LevelWarning
	LevelError
)

func (l Level) String() string {
	switch l {
	case LevelDebug:
		return "debug"
	case LevelInfo:
		return "info"
	case LevelWarning:
		return "warning"
	default:
		return "error"
	}
}

// RetryableError marks a failure that another attempt may overcome. The engine
// tries again within the operation's max_retries.
type RetryableError struct {
	Err   error
	After time.Duration // zero leaves the pause to the engine
}

func (e *RetryableError) Error() string { return e.Err.Error() }
func (e *RetryableError) Unwrap() error { return e.Err }

// ErrExited is wrapped by the errors of a [Client] whose process has gone.
var ErrExited = errors.New("the plugin's process ended")
