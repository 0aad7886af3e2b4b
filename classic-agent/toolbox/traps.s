| The Toolbox, as functions that gcc can call. Each line ends in the words that Apple's headers give it.
| gcc passes every argument in four bytes, right to left. It expects D2 back, and a result in D0 or A0.

	.macro begin name
	.section .text.\name, "ax"
	.globl \name
\name:	move.l %d2, -(%sp)
	.endm

	.macro return
	move.l (%sp)+, %d2
	rts
	.endm

| Arguments on the stack. Sizes are b (a Boolean), w and l, with 0 for none.
	.macro pascal name, result, arguments, words:vararg
	begin \name
	lea 8(%sp), %a0
	.ifc \result, l
	clr.l -(%sp)
	.else
	.ifnc \result, 0
	clr.w -(%sp)
	.endif
	.endif
	.irpc size, \arguments
	.ifc \size, l
	move.l (%a0)+, -(%sp)
	.else
	.ifnc \size, 0
	move.l (%a0)+, %d0
	.ifc \size, b
	lsl.w #8, %d0
	.endif
	move.w %d0, -(%sp)
	.endif
	.endif
	.endr
	.word \words
	.ifc \result, l
	move.l (%sp)+, %d0
	move.l %d0, %a0
	.else
	.ifnc \result, 0
	move.w (%sp)+, %d0
	ext.l %d0
	.ifc \result, b
	asr.l #8, %d0
	.endif
	.endif
	.endif
	return
	.endm

| Arguments in registers. The result is in a0 or d0, or is w: an error in the low word of D0.
	.macro register name, result, arguments, words:vararg
	begin \name
	.set offset, 8
	.irp argument, \arguments
	.ifnc \argument, 0
	move.l offset(%sp), %\argument
	.set offset, offset + 4
	.endif
	.endr
	.word \words
	.ifc \result, w
	ext.l %d0
	.endif
	return
	.endm

| Starting up
	register MaxApplZone,          0, 0, 0xA063
	register Gestalt,              w, "d0,a1", 0xA1AD, 0x2288
	pascal InitGraf,               0, l, 0xA86E
	pascal InitFonts,              0, 0, 0xA8FE
	pascal InitWindows,            0, 0, 0xA912
	pascal InitMenus,              0, 0, 0xA930
	pascal TEInit,                 0, 0, 0xA9CC
	pascal InitDialogs,            0, l, 0xA97B
	pascal InitCursor,             0, 0, 0xA850
	pascal SysBeep,                0, w, 0xA9C8
	pascal ExitToShell,            0, 0, 0xA9F4

| Memory and time
	register NewPtrClear,          a0, d0, 0xA31E
	register DisposePtr,           0, a0, 0xA01F
	register NewHandle,            a0, d0, 0xA122
	register DisposeHandle,        0, a0, 0xA023
	register HLock,                0, a0, 0xA029
	register FreeMem,              d0, 0, 0xA01C
	pascal TickCount,              l, 0, 0xA975
	register SecondsToDate,        0, "d0,a0", 0xA9C6
	register InsTime,              0, a0, 0xA058
	register RmvTime,              0, a0, 0xA059
	register PrimeTime,            0, "a0,d0", 0xA05A

| Events and menus
	pascal WaitNextEvent,          b, wlll, 0xA860
	register PPostEvent,           w, "a0,d0,a1", 0xA12F, 0x2288
	pascal KeyTranslate,           l, lwl, 0xA9C3
	pascal GetScriptManagerVariable, l, w, 0x2F3C, 0x8402, 0x0008, 0xA8B5
	register NMInstall,            w, a0, 0xA05E
	register NMRemove,             w, a0, 0xA05F
	pascal NewMenu,                l, wl, 0xA931
	pascal AppendMenu,             0, ll, 0xA933
	pascal AppendResMenu,          0, ll, 0xA94D
	pascal InsertMenu,             0, lw, 0xA935
	pascal DrawMenuBar,            0, 0, 0xA937
	pascal MenuSelect,             l, l, 0xA93D
	pascal MenuKey,                l, w, 0xA93E
	pascal HiliteMenu,             0, w, 0xA938
	pascal GetMenuItemText,        0, lwl, 0xA946
	pascal OpenDeskAcc,            w, l, 0xA9B6

| The screen and the clipboard
	pascal GetMainDevice,          l, 0, 0xAA2A
	pascal CopyBits,               0, llllwl, 0xA8EC
	pascal GetScrap,               l, lll, 0xA9FD
	pascal PutScrap,               l, lll, 0xA9FE
	pascal ZeroScrap,              l, 0, 0xA9FC

| Files
	register PBHGetVolSync,        w, a0, 0xA214
	register PBHGetVInfoSync,      w, a0, 0xA207
	register PBFlushVolSync,       w, a0, 0xA013
	register PBGetCatInfoSync,     w, a0, 0x7009, 0xA260
	register PBHGetFInfoSync,      w, a0, 0xA20C
	register PBHSetFInfoSync,      w, a0, 0xA20D
	register PBHCreateSync,        w, a0, 0xA208
	register PBHDeleteSync,        w, a0, 0xA209
	register PBHRenameSync,        w, a0, 0xA20B
	register PBHOpenSync,          w, a0, 0xA200
	register PBHOpenDFSync,        w, a0, 0x701A, 0xA260
	register PBHOpenRFSync,        w, a0, 0xA20A
	register PBReadSync,           w, a0, 0xA002
	register PBWriteSync,          w, a0, 0xA003
	register PBCloseSync,          w, a0, 0xA001
	register PBDTGetPath,          w, a0, 0x7020, 0xA260
	register PBDTGetAPPLSync,      w, a0, 0x7027, 0xA260
	pascal NewAlias,               w, lll, 0x7002, 0xA823

| Processes and Apple Events
	pascal GetCurrentProcess,      w, l, 0x3F3C, 0x0037, 0xA88F
	pascal GetNextProcess,         w, l, 0x3F3C, 0x0038, 0xA88F
	pascal GetFrontProcess,        w, l, 0x70FF, 0x2F00, 0x3F3C, 0x0039, 0xA88F
	pascal GetProcessInformation,  w, ll, 0x3F3C, 0x003A, 0xA88F
	pascal SetFrontProcess,        w, l, 0x3F3C, 0x003B, 0xA88F
	register LaunchApplication,    w, a0, 0xA9F2
	pascal AECreateDesc,           w, llll, 0x303C, 0x0825, 0xA816
	pascal AECoerceDesc,           w, lll, 0x303C, 0x0603, 0xA816
	pascal AEDisposeDesc,          w, l, 0x303C, 0x0204, 0xA816
	pascal AECreateList,           w, llbl, 0x303C, 0x0706, 0xA816
	pascal AEPutPtr,               w, lllll, 0x303C, 0x0A08, 0xA816
	pascal AEPutParamDesc,         w, lll, 0x303C, 0x0610, 0xA816
	pascal AECreateAppleEvent,     w, lllwll, 0x303C, 0x0B14, 0xA816
	pascal AESend,                 w, lllwlll, 0x303C, 0x0D17, 0xA816
	pascal AEInstallEventHandler,  w, llllb, 0x303C, 0x091F, 0xA816
	pascal AEProcessAppleEvent,    w, l, 0x303C, 0x021B, 0xA816
