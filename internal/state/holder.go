package state

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"strings"
	"syscall"
	"time"
)

// holder is the run that holds a lock.
type holder struct {
	ID      string    `json:"id"`
	Command string    `json:"command"`
	User    string    `json:"user"`
	Host    string    `json:"host"`
	PID     int       `json:"pid"`
	Since   time.Time `json:"since"`
	// Kernel tells apart machines and containers that share a host name.
	Kernel string `json:"kernel,omitempty"`
}

func newHolder(command string) holder {
	h := holder{ID: rand.Text(), Command: command, User: "unknown", PID: os.Getpid(), Since: time.Now().UTC()}
	if current, err := user.Current(); err == nil {
		h.User = current.Username
	}
	h.Host, _ = os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	h.Kernel = strings.TrimSpace(string(boot)) + namespace
	return h
}

func (h holder) String() string {
	if h.PID == 0 {
		return "another run"
	}
	who := fmt.Sprintf("%s@%s, pid %d, since %s", h.User, h.Host, h.PID, h.Since.Format(time.RFC3339))
	if h.Command == "" {
		return who
	}
	return fmt.Sprintf("%s (%s)", h.Command, who)
}

// diedBeside reports whether h ran on the same machine as the other and has ended.
func (h holder) diedBeside(other holder) bool {
	if h.PID <= 0 || h.Host == "" || h.Host != other.Host || h.Kernel != other.Kernel {
		return false
	}
	process, err := os.FindProcess(h.PID)
	if err != nil {
		return !errors.Is(err, fs.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// LockedError says that another run is using a state.
type LockedError struct {
	Location string
	Holder   string
	// Remaining is how long a leased lock outlives its holder from now on. It
	// is zero for a lock that ends with its holder.
	Remaining time.Duration
}

func (e *LockedError) Error() string {
	locked := fmt.Sprintf("the state in %s is locked by %s; wait for that run to end", e.Location, e.Holder)
	if e.Remaining == 0 {
		return locked + ", or stop it, which frees the lock"
	}
	return fmt.Sprintf("%s. If it has died, the lock frees itself in %s, or at once with `provision unlock`",
		locked, max(time.Second, e.Remaining.Round(time.Second)))
}
