//go:build unix

package plugin

import (
	"os"
	"syscall"
	"time"
)

// awaitParentExit serves systems without a parent-death signal.
func awaitParentExit(parent int) {
	for os.Getppid() == parent {
		time.Sleep(100 * time.Millisecond)
	}
}

func exitWithChildren() {
	if self := os.Getpid(); syscall.Getpgrp() == self {
		killGroup(self)
	}
	os.Exit(1)
}

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // fails only if none is left
}

// processAttributes gives the plugin a process group of its own, which keeps
// the terminal's Ctrl-C from its children and lets them be ended together.
func processAttributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	signalOnParentDeath(attributes)
	return attributes
}
