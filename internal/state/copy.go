package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// Copy puts a state, sealed as it is, into a location that has none. Like Read, it
// neither locks nor writes the source, and is right even during another process's run.
func Copy(ctx context.Context, from, to Location) (err error) {
	if err := errors.Join(from.check(), to.check()); err != nil {
		return err
	}
	files, err := readFilesAtOnce(ctx, from)
	if err != nil {
		return fmt.Errorf("read the state in %s: %w", from, err)
	}
	target, err := lockLog(ctx, to, Options{}.withDefaults(), func(error) {})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.files.release(context.WithoutCancel(ctx))) }()
	if names, err := to.list(ctx); err != nil || hasState(names) {
		return errors.Join(fmt.Errorf("%s is not free for a copy of the state", to), err)
	}
	for name, data := range files {
		if err := target.files.put(ctx, name, contentOf(data)); err != nil {
			return fmt.Errorf("copy the state to %s: %w", to, err)
		}
	}
	return nil
}

// readFilesAtOnce returns the files that go with one snapshot.
func readFilesAtOnce(ctx context.Context, at Location) (map[string][]byte, error) {
	for range readAttempts {
		before, err := at.version(ctx)
		if err != nil {
			return nil, err
		}
		names, err := at.list(ctx)
		if err != nil {
			return nil, err
		}
		files, vanished := map[string][]byte{}, false
		for _, name := range names {
			if !isStateFile(name) {
				continue
			}
			if files[name], err = at.read(ctx, name); errors.Is(err, fs.ErrNotExist) {
				vanished = true
			} else if err != nil {
				return nil, err
			}
		}
		if after, err := at.version(ctx); err != nil || after == before && !vanished {
			return files, err
		}
	}
	return nil, errors.New("it keeps being replaced; try again")
}
