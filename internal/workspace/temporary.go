package workspace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
)

// keepFolderArgument makes this program the keeper of a temporary folder.
const keepFolderArgument = "__folder"

// temporaryFolder makes a private folder. A process of its own removes that when
// asked, or when this one ends in any way, even by a kill.
func temporaryFolder() (dir string, remove func() error, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	keeper := exec.Command(self, keepFolderArgument)
	lifeline, inErr := keeper.StdinPipe()
	output, outErr := keeper.StdoutPipe()
	if err := errors.Join(inErr, outErr, keeper.Start()); err != nil {
		return "", nil, fmt.Errorf("make a temporary folder: %w", err)
	}
	remove = func() error {
		if err := errors.Join(lifeline.Close(), keeper.Wait()); err != nil {
			return fmt.Errorf("remove the temporary folder %s: %w", dir, err)
		}
		return nil
	}
	// The keeper's line is the folder, or with no end of line why there is none.
	if dir, err = bufio.NewReader(output).ReadString('\n'); err != nil {
		_ = remove() // it has said why it failed
		return "", nil, fmt.Errorf("make a temporary folder: %s; set TMPDIR to a folder that you can write", dir)
	}
	dir = strings.TrimSuffix(dir, "\n")
	return dir, remove, nil
}

// keepFolder is the keeper's whole life.
func keepFolder() (exitCode int) {
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	dir, err := os.MkdirTemp("", "provision-twin-")
	if err != nil {
		_, _ = os.Stdout.WriteString(err.Error())
		return 1
	}
	// Either fails only if the command has ended, and then the folder is to go.
	_, _ = os.Stdout.WriteString(dir + "\n")
	_, _ = io.Copy(io.Discard, os.Stdin)
	if os.RemoveAll(dir) != nil {
		return 1
	}
	return 0
}
