package state

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// keptRuns bounds a deployment's history. docs/state.md states it.
const keptRuns = 100

var runName = lazy.Compile(`^run-(\d{6,9})\.jsonl$`)

func runFile(number int) string { return fmt.Sprintf("run-%06d.jsonl", number) }

// Runs returns the numbers of the runs in a deployment's history, in order. They outlast its state.
func Runs(ctx context.Context, at Location) (numbers []int, _ error) {
	if err := at.check(); err != nil {
		return nil, err
	}
	names, err := at.list(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the history in %s: %w", at, err)
	}
	if slices.Contains(names, movedFile) {
		return nil, checkMoved(ctx, at, "")
	}
	return runsAmong(names), nil
}

func runsAmong(names []string) (numbers []int) {
	for _, name := range names {
		if parts := runName.FindStringSubmatch(name); parts != nil {
			number, _ := strconv.Atoi(parts[1]) // it is all digits
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers
}

// ReadRun is [ReadDocument] for one of [Runs].
func ReadRun(ctx context.Context, at Location, number int, body any, options Options) (run Document, _ error) {
	data, err := at.read(ctx, runFile(number))
	if err == nil {
		run, err = ReadDocument(runFile(number), data, body, options)
	}
	if err != nil {
		return run, fmt.Errorf("read the history in %s: %w", at, err)
	}
	return run, nil
}

// WriteRun puts a run into the history, as a new one if number is 0, and returns its number.
func (s *Store) WriteRun(ctx context.Context, number int, run Document) (int, error) {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	l := s.log
	if number == 0 {
		number = slices.Max(append([]int{0}, l.runs...)) + 1
		l.runs = append(l.runs, number)
	}
	sealer := l.newSealer()
	if err := l.files.put(ctx, runFile(number), func(w io.Writer) error { return run.write(w, sealer, l.unread) }); err != nil {
		s.failWrite(err)
		return 0, s.Err()
	}
	return number, nil
}

// trimHistory removes the oldest runs beyond the bound.
func (l *log) trimHistory(ctx context.Context) error {
	var names []string
	for _, number := range l.runs[:max(0, len(l.runs)-keptRuns)] {
		names = append(names, runFile(number))
	}
	return l.files.remove(ctx, names...)
}

// resealHistory writes the runs again if a value that the state held in the clear has turned out to be a secret.
func (l *log) resealHistory(ctx context.Context) error {
	if !l.exposed {
		return nil
	}
	for _, number := range l.runs[max(0, len(l.runs)-keptRuns):] {
		run, err := ReadRun(ctx, l.at, number, new(Values), l.options)
		if err != nil || run.Sealed { // `history` reports the one, and the other is somebody else's to seal
			continue
		}
		if err := l.files.put(ctx, runFile(number), func(w io.Writer) error { return run.write(w, l.newSealer(), nil) }); err != nil {
			return err
		}
	}
	return nil
}

// carryHistory copies the files that lie beside a state, and returns their names.
func carryHistory(ctx context.Context, source, target *log) (carried []string, _ error) {
	names, err := source.at.list(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !runName.MatchString(name) && name != format1File {
			continue
		}
		data, err := source.at.read(ctx, name)
		if err == nil {
			err = target.files.put(ctx, name, contentOf(data))
		}
		if err != nil {
			return nil, fmt.Errorf("move the history to %s: %w; repeat the move", target.at, err)
		}
		carried = append(carried, name)
	}
	return carried, nil
}
