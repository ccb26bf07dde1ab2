package state

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoState is a move from a location that has none.
var ErrNoState = errors.New("there is no state")

// Move carries a state to a location that has none, and leaves a note in its
// place that stops any command from using the old one. An interrupted move is
// finished by repeating it.
func Move(ctx context.Context, from, to Location, options Options) (err error) {
	if address(from) == address(to) {
		return fmt.Errorf("the state is in %s already", to)
	}
	options = options.withDefaults()
	uncanceled := context.WithoutCancel(ctx)
	source, err := lockLog(ctx, from, options, func(error) {})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.files.release(uncanceled)) }()
	if err := source.load(ctx, address(to)); err != nil {
		return err
	}
	if source.opened.empty() {
		return fmt.Errorf("%w in %s to move", ErrNoState, from)
	}
	target, err := lockLog(ctx, to, options, func(error) {})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.files.release(uncanceled)) }()
	return transfer(ctx, source, target)
}

// transfer marks the source first, so that the two are never both in use.
func transfer(ctx context.Context, source, target *log) error {
	arrived, err := hasArrived(ctx, source, target)
	if err != nil {
		return err
	}
	if !arrived {
		if err := source.files.put(ctx, movedFile, contentOf([]byte(address(target.at)+"\n"))); err != nil {
			return fmt.Errorf("mark the state in %s as moved: %w", source.at, err)
		}
		target.header, target.sealer, target.unread = source.header, source.sealer, source.unread
		target.opened, target.current = New(), source.current
		// The target may be a place that this state once left.
		if err = target.files.remove(ctx, movedFile); err == nil {
			err = target.finish(ctx)
		}
		if err != nil {
			return fmt.Errorf("write the state in %s: %w; repeat the move, or delete the file %q in %s to call it off",
				target.at, err, movedFile, source.at)
		}
	}
	history, err := carryHistory(ctx, source, target)
	if err != nil {
		return err
	}
	// The snapshot goes last, so that what is left can always be read.
	for _, name := range slices.Backward(slices.Concat([]string{snapshotFile, previousFile}, source.journals, history)) {
		if err := source.files.remove(ctx, name); err != nil {
			return fmt.Errorf("the state has moved, but its old files are still in %s: %w", source.at, err)
		}
	}
	return nil
}

// hasArrived reports whether an interrupted move has filled the target. Any
// other state there is an error.
func hasArrived(ctx context.Context, source, target *log) (bool, error) {
	names, err := target.at.list(ctx)
	if err != nil {
		return false, fmt.Errorf("read the state in %s: %w", target.at, err)
	}
	if !slices.ContainsFunc(names, isStateFile) {
		return false, nil
	}
	if _, err := source.at.read(ctx, movedFile); err == nil && target.load(ctx, "") == nil &&
		target.header.Lineage == source.header.Lineage && target.header.Serial > source.header.Serial {
		return true, nil
	}
	return false, fmt.Errorf("%s has a state already, and nothing was moved; choose another place or deployment name", target.at)
}

// address names a location whatever the working directory.
func address(at Location) string {
	if l, ok := at.(local); ok {
		if dir, err := filepath.Abs(l.dir); err == nil {
			return dir
		}
	}
	return at.String()
}

// checkMoved refuses a state that has moved, unless to movingTo.
func checkMoved(ctx context.Context, at Location, movingTo string) error {
	note, err := at.read(ctx, movedFile)
	if err != nil {
		return fmt.Errorf("read the state in %s: %w", at, err)
	}
	target := strings.TrimSpace(string(note))
	if movingTo != "" && target == movingTo {
		return nil
	}
	root, deployment := filepath.Split(target)
	root = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(root, `/\`), deploymentsFolder), `/\`)
	return fmt.Errorf("the state in %s was moved: use --state %s -d %s. If the move was interrupted, repeat it; "+
		"to start an unrelated deployment here, delete that folder", at, root, deployment)
}
