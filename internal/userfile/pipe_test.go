//go:build unix

package userfile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func newPipe(t *testing.T) string {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAPipeWithNoWriterIsRefused(t *testing.T) {
	if _, err := ReadOnce(newPipe(t)); err == nil || !strings.Contains(err.Error(), "nothing writes to") {
		t.Errorf("got the error %v", err)
	}
}

func TestAPipeThatNeverEndsIsRefused(t *testing.T) {
	path := newPipe(t)
	go func() {
		pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
		for err == nil {
			_, err = pipe.Write(make([]byte, 64<<10))
		}
		pipe.Close()
	}()
	if _, err := ReadOnce(path); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got the error %v", err)
	}
}
