package plugin

import "syscall"

func signalOnParentDeath(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }
