| Where the system calls the agent. A Pascal procedure removes its own arguments.

	.section .text.start, "ax"
	.globl start
start:	bsr.w run_application
	bra.w ExitToShell

	.text
| pascal OSErr (const AppleEvent *, AppleEvent *reply, long refCon), where refCon is a C function or NULL.
	.globl apple_event_entry
apple_event_entry:
	move.l 4(%sp), %d0
	beq.s 1f
	move.l %d0, %a0
	jsr (%a0)
1:	move.l (%sp)+, %a0
	lea 12(%sp), %sp
	clr.w (%sp)
	jmp (%a0)

| pascal void (NMRec *)
	.globl notification_entry
notification_entry:
	bsr.w on_notification
	move.l (%sp)+, %a0
	addq.l #4, %sp
	jmp (%a0)
