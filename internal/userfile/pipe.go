package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// A pipe's writer opens it at once, but may then ask for a password.
const (
	openTimeout = 3 * time.Second
	readTimeout = time.Minute
)

// ReadOnce is like [Read] but also takes a pipe, as a command line's <(...) is.
func ReadOnce(path string) ([]byte, error) {
	if !isPipe(path) {
		return Read(path)
	}
	file, err := within(openTimeout, errors.New("it is a pipe that nothing writes to; start its writer first, or name a file"),
		func() (*os.File, error) { return os.Open(path) })
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	return within(readTimeout, fmt.Errorf("it is a pipe that did not end within the limit of %.0f seconds; save its content in a file", readTimeout.Seconds()),
		func() ([]byte, error) { return ReadAll(file) })
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// within abandons a call that is late, since not every system can interrupt one on a pipe.
func within[T any](limit time.Duration, late error, call func() (T, error)) (none T, _ error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-time.After(limit):
		return none, late
	}
}
