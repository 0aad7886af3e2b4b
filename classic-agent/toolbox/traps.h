/* What traps.s provides. */
#pragma once

#include "toolbox/records.h"

void MaxApplZone(void);
OSErr Gestalt(Code selector, int32_t *response);
void InitGraf(Ptr *thePort);
void InitFonts(void);
void InitWindows(void);
void InitMenus(void);
void TEInit(void);
void InitDialogs(void *ignored);
void InitCursor(void);
void SysBeep(int16_t ticks);

void *NewPtrClear(int32_t size);
void DisposePtr(void *block);
Handle NewHandle(int32_t size);
void DisposeHandle(Handle handle);
void HLock(Handle handle);
int32_t FreeMem(void);
uint32_t TickCount(void);
void SecondsToDate(uint32_t seconds, DateTimeRec *date);
void InsTime(TMTask *task);
void RmvTime(TMTask *task);
void PrimeTime(TMTask *task, int32_t milliseconds);

bool WaitNextEvent(uint16_t mask, EventRecord *event, int32_t sleep, Region **mouseRgn);
OSErr PPostEvent(int32_t what, uint32_t message, EvQEl **posted);
uint32_t KeyTranslate(const void *layout, uint16_t keycode, uint32_t *state);
const void *GetScriptManagerVariable(int16_t selector);
OSErr NMInstall(NMRec *request);
OSErr NMRemove(NMRec *request);
MenuInfo **NewMenu(int16_t id, const char *title);
void AppendMenu(MenuInfo **menu, const char *items);
void AppendResMenu(MenuInfo **menu, Code type);
void InsertMenu(MenuInfo **menu, int16_t before);
void DrawMenuBar(void);
int32_t MenuSelect(Point start);
int32_t MenuKey(int16_t character);
void HiliteMenu(int16_t id);
void GetMenuItemText(MenuInfo **menu, int16_t item, uint8_t *text);
int16_t OpenDeskAcc(const uint8_t *name);

GDevice **GetMainDevice(void);
void CopyBits(const void *from, const void *to, const Rect *fromRect, const Rect *toRect, int16_t mode,
              Region **mask);
int32_t GetScrap(Handle destination, Code type, int32_t *offset);
int32_t PutScrap(int32_t length, Code type, const void *source);
int32_t ZeroScrap(void);

OSErr PBHGetVolSync(WDPBRec *block);
OSErr PBHGetVInfoSync(HVolumeParam *block);
OSErr PBFlushVolSync(void *block);
OSErr PBGetCatInfoSync(void *block);
OSErr PBHGetFInfoSync(void *block);
OSErr PBHSetFInfoSync(void *block);
OSErr PBHCreateSync(void *block);
OSErr PBHDeleteSync(void *block);
OSErr PBHRenameSync(void *block);
OSErr PBHOpenSync(void *block);
OSErr PBHOpenDFSync(void *block);
OSErr PBHOpenRFSync(void *block);
OSErr PBReadSync(HIOParam *block);
OSErr PBWriteSync(HIOParam *block);
OSErr PBCloseSync(HIOParam *block);
OSErr PBDTGetPath(DTPBRec *block);
OSErr PBDTGetAPPLSync(DTPBRec *block);
OSErr NewAlias(const Place *from, const Place *target, AliasRecord ***alias);

OSErr GetCurrentProcess(Serial *serial);
OSErr GetNextProcess(Serial *serial);
OSErr GetFrontProcess(Serial *serial);
OSErr GetProcessInformation(const Serial *serial, ProcessInfoRec *info);
OSErr SetFrontProcess(const Serial *serial);
OSErr LaunchApplication(LaunchParamBlockRec *block);
OSErr AECreateDesc(Code type, const void *data, int32_t size, AEDesc *result);
OSErr AECoerceDesc(const AEDesc *desc, Code type, AEDesc *result);
OSErr AEDisposeDesc(AEDesc *desc);
OSErr AECreateList(const void *factoring, int32_t factoredSize, bool isRecord, AEDesc *result);
OSErr AEPutPtr(AEDesc *list, int32_t index, Code type, const void *data, int32_t size);
OSErr AEPutParamDesc(AEDesc *event, Code keyword, const AEDesc *desc);
OSErr AECreateAppleEvent(Code suite, Code id, const AEDesc *target, int16_t returnID, int32_t transactionID,
                         AEDesc *result);
OSErr AESend(const AEDesc *event, AEDesc *reply, int32_t mode, int16_t priority, int32_t timeout, void *idle,
             void *filter);
OSErr AEInstallEventHandler(Code suite, Code id, void (*entry)(void), void (*refCon)(void),
                            bool isSystemWide);
OSErr AEProcessAppleEvent(const EventRecord *event);
