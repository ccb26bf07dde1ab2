package plugin

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// awaitParentExit first joins a job that ends with this process, which is how
// Windows ties children to it.
func awaitParentExit(parent int) {
	if job, err := windows.CreateJobObject(nil, nil); err == nil {
		var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
		_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
			uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
		_ = windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	}
	if process, err := os.FindProcess(parent); err == nil {
		_, _ = process.Wait()
	}
}

func exitWithChildren() { os.Exit(1) }

// killGroup has nothing to do: the plugin's job ended with it.
func killGroup(int) {}

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
