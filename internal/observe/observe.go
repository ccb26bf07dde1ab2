// Package observe lets a caller hear what the API calls under its context are doing.
package observe

import "context"

// Observer is told of those calls. Any function may be nil.
type Observer struct {
	// Trace gets a line for each HTTP request. It holds no header and no body.
	Trace func(line string)
	// Waiting gets the reason for each pause.
	Waiting func(reason string)
	// Started gets the name of an operation that could not be found again without it. An error ends the wait.
	Started func(operation string) error
	// Expected says whether an API that answers as disabled is worth waiting for, by its host.
	Expected func(service string) bool
}

type key struct{}

// With returns a context whose calls report to the observer.
func With(ctx context.Context, observer Observer) context.Context {
	return context.WithValue(ctx, key{}, observer)
}

// From returns the context's observer, or the zero one.
func From(ctx context.Context) Observer {
	observer, _ := ctx.Value(key{}).(Observer)
	return observer
}
