//go:build unix && !linux

package plugin

import "syscall"

// signalOnParentDeath has nothing to set here; awaitParentExit watches instead.
func signalOnParentDeath(*syscall.SysProcAttr) {}
