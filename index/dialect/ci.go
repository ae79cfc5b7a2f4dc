package dialect

import "github.com/seenit-kb/seenit/index/logtext"

// ciEvents are what GitHub Actions, Azure, GitLab, Jenkins, Travis, Buildkite, CircleCI, Zuul and Prow print around steps.
var ciEvents = []eventRule{
	onStart(StepStarted, "", "##[group]Run ", "##[section]Starting", "[Pipeline] sh", "[Pipeline] bat", "~~~ ", "#!/bin/"),
	onStart(HeaderEnded, "", "##[endgroup]"),
	onStart(CommandStarted, "", "$ ").matching("", `^\$ (.{1,40})`, "$ make test"),
	onStart(CommandTraced, "", "+ "),
	onStart(ContainerStarted, "", "##[command]/usr/bin/docker run --name "),
	onStart(CleanUpStarted, "", "Running after_script", "Running after script", "[Pipeline] { (Declarative: Post Actions)", "Post stage"),

	onStart(StepPassed, "", `The command "`).matching("exited with 0", `^The command "(.{0,40}).*" exited with 0\.$`, `The command "make" exited with 0.`),
	onStart(StepFailed, "", `The command "`).matching("exited with", `^The command "(.{0,40}).*" (?:failed and )?exited with [1-9]`, `The command "make" exited with 2.`),
	onStart(StepFailed, "", "Process completed with", "Error: Process completed with", "script returned", "Exited with code", "Bash exited", "PowerShell exited", "Cmd.exe exited").
		matching("", `(?:code|status) '?[1-9]`, "script returned exit code 1"),
	onStart(StepFailed, "", "The command exited", "Error: The command exited", "🚨").matching("exited with status", `status [1-9]`, "🚨 Error: The command exited with status 1"),
	onStart(StepFailed, "", "Build step '").matching("", `marked build as failure`, "Build step 'Execute shell' marked build as failure"),
	onStart(StepFailed, "", "Job failed: exit", "Job failed: command terminated", "No output has been received in the last", "Too long with no output",
		"The job exceeded the maximum", "The log length has exceeded the limit"),

	// Each of Zuul's playbooks is a step. It ends with RESULT_NORMAL whether or not a task failed.
	onStart(StepStarted, "", "PRE-RUN START: ", "RUN START: ", "POST-RUN START: "),
	onStart(ToolPassed, "ansible", "ok: ").matching(" unreachable: 0 failed: 0 ", ``, "ok: 4 changed: 2 unreachable: 0 failed: 0 skipped: 1"),
	onStart(StepFailed, "", "ok: ").matching(" unreachable: ", ``, "ok: 4 changed: 2 unreachable: 0 failed: 1 skipped: 1"),
	onStart(StepFailed, "", "PRE-RUN END ", "RUN END ", "POST-RUN END ").matching("", `END RESULT_(?:TIMED_OUT|UNREACHABLE|ABORTED)`, "RUN END RESULT_TIMED_OUT: [trusted]"),

	onStart(RunPassed, "", "Finished: SUCCESS", "Done. Your build exited with 0.", "Job complete, result: SUCCESS", "Reporting job state 'succeeded'"),
	onStart(RunPassed, "", "Job succeeded", "Status: successful").matching("", `^\S+ \w+$`, "Job succeeded"),
	onStart(RunFailed, "", "Finished: FAILURE", "Finished: UNSTABLE", "Finished: ABORTED", "Job failed: ", "Done. Your build exited with ", "Your build has been stopped",
		"Job complete, result: ", "Reporting job state '", "Status: failed"),
	onStart(RunnerFinished, "", "Cleaning up orphan processes", "Start cleaning up orphan processes", "Post job cleanup."),
}

// endsFailedStep reports whether a line only says that a step failed.
func endsFailedStep(l *logtext.Line) bool {
	event, ok := eventOn(&logtext.Line{Text: l.Text}, "")
	return ok && event.Kind == StepFailed
}
