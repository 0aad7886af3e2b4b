/* The Toolbox's records and low-memory globals, under Apple's names. Fields that are not used are `unused`.
 */
#pragma once

#include "mac.h"

typedef char *Ptr, **Handle;

#define LOW_MEMORY(type, address) (*(type volatile *)(address))
#define EventQueue LOW_MEMORY(QHdr, 0x014A)
#define MBTicks LOW_MEMORY(uint32_t, 0x016E)
#define MBState LOW_MEMORY(uint8_t, 0x0172)
#define Ticks LOW_MEMORY(uint32_t, 0x016A)
#define Time LOW_MEMORY(uint32_t, 0x020C)
#define DoubleTime LOW_MEMORY(uint32_t, 0x02F0)
#define MTemp LOW_MEMORY(Point, 0x0828)
#define RawMouse LOW_MEMORY(Point, 0x082C)
#define Mouse LOW_MEMORY(Point, 0x0830)
#define CrsrNew LOW_MEMORY(uint8_t, 0x08CE)
#define CrsrCouple LOW_MEMORY(uint8_t, 0x08CF)
#define CurrentA5 LOW_MEMORY(Ptr, 0x0904)
#define CurApName LOW_MEMORY(uint8_t, 0x0910)
#define WindowList LOW_MEMORY(WindowRecord *, 0x09D6)
#define MenuList LOW_MEMORY(MenuBar **, 0x0A1C)
#define MenuDisable LOW_MEMORY(uint32_t, 0x0B54)
#define MBarHeight LOW_MEMORY(int16_t, 0x0BAA)

/* Files */

#define PARAMETER_BLOCK_HEADER                                                                               \
    uint8_t unused0[18];                                                                                     \
    const uint8_t *ioNamePtr;                                                                                \
    int16_t ioVRefNum

typedef struct {
    Code fdType, fdCreator;
    uint16_t fdFlags;
    uint8_t unused[6];
} FInfo;

typedef struct {
    PARAMETER_BLOCK_HEADER;
    int16_t ioRefNum;
    uint8_t unused1;
    int8_t ioPermssn;
    const void *ioMisc, *ioBuffer;
    int32_t ioReqCount, ioActCount;
    uint8_t unused2[6];
} HIOParam;

/* It begins as an HFileParam does, and has a folder's id where a DirInfo does. */
typedef struct {
    PARAMETER_BLOCK_HEADER;
    uint8_t unused1[4];
    int16_t ioFDirIndex;
    uint8_t ioFlAttrib, unused2;
    FInfo ioFlFndrInfo;
    int32_t ioDirID;
    uint8_t unused3[2];
    uint32_t ioFlLgLen;
    uint8_t unused4[6];
    uint32_t ioFlRLgLen;
    uint8_t unused5[4];
    uint32_t ioFlCrDat, ioFlMdDat;
    uint8_t unused6[28];
} HFileInfo;

typedef struct {
    PARAMETER_BLOCK_HEADER;
    uint8_t unused1[4];
    int16_t ioVolIndex;
    uint8_t unused2[16];
    uint16_t ioVNmAlBlks;
    uint32_t ioVAlBlkSiz;
    uint8_t unused3[10];
    uint16_t ioVFrBlk;
    uint8_t unused4[58];
} HVolumeParam;

typedef struct {
    PARAMETER_BLOCK_HEADER;
    uint8_t unused1[8];
    int16_t ioWDVRefNum;
    uint8_t unused2[14];
    int32_t ioWDDirID;
} WDPBRec;

typedef struct {
    PARAMETER_BLOCK_HEADER;
    int16_t ioDTRefNum, ioIndex;
    uint8_t unused1[24];
    Code ioFileCreator;
    uint8_t unused2[44];
    int32_t ioAPPLParID;
} DTPBRec;

/* Processes */

typedef struct {
    uint32_t processInfoLength;
    uint8_t *processName;
    uint8_t unused1[12];
    Code processSignature;
    uint32_t processMode;
    uint8_t unused2[4];
    uint32_t processSize;
    uint8_t unused3[20];
    Place *processAppSpec;
} ProcessInfoRec;

typedef struct {
    uint8_t unused1[6];
    uint16_t launchBlockID;
    uint32_t launchEPBLength;
    uint16_t launchFileFlags, launchControlFlags;
    const Place *launchAppSpec;
    Serial launchProcessSN;
    uint8_t unused2[12];
    Ptr launchAppParameters;
} LaunchParamBlockRec;

typedef struct {
    Code descriptorType;
    Handle dataHandle;
} AEDesc;

typedef struct {
    uint8_t unused[4];
    int16_t aliasSize;
} AliasRecord;

/* Events */

enum { mouseDown = 1, mouseUp = 2, keyDown = 3, osEvt = 15, kHighLevelEvent = 23 };

typedef struct {
    int16_t what;
    uint32_t message, when;
    Point where;
    uint16_t modifiers;
} EventRecord;

typedef struct EvQEl {
    struct EvQEl *qLink;
    int16_t qType, evtQWhat;
    uint32_t evtQMessage, evtQWhen;
    Point evtQWhere;
    uint16_t evtQModifiers;
} EvQEl;

typedef struct {
    int16_t qFlags;
    EvQEl *qHead, *qTail;
} QHdr;

typedef struct {
    uint8_t unused1[6];
    void (*tmAddr)(void);
    uint8_t unused2[12];
} TMTask;

typedef struct {
    uint8_t unused1[4];
    int16_t qType;
    uint8_t unused2[18];
    const uint8_t *nmStr;
    void (*nmResp)(void);
    uint8_t unused3[4];
} NMRec;

/* Windows, menus and the screen */

typedef struct {
    int16_t rgnSize;
    Rect rgnBBox;
} Region;

typedef struct WindowRecord {
    uint8_t unused1[110];
    uint8_t visible;
    uint8_t unused2[7];
    Region **contRgn;
    uint8_t unused3[12];
    uint8_t **titleHandle;
    uint8_t unused4[6];
    struct WindowRecord *nextWindow;
    uint8_t unused5[8];
} WindowRecord;

typedef struct {
    int16_t menuID;
    uint8_t unused[8];
    uint32_t enableFlags;
    uint8_t menuData[256]; /* The title. The items follow its last character. */
} MenuInfo;

/* Apple's headers leave this one out. Inside Macintosh V calls it DynamicMenuList. */
typedef struct {
    int16_t lastMenu, lastRight, mbResID;
    struct {
        MenuInfo **menuOH;
        int16_t menuLeft;
    } menu[];
} MenuBar;

typedef struct {
    int16_t value;
    uint16_t rgb[3];
} ColorSpec;

typedef struct {
    uint8_t unused[6];
    int16_t ctSize;
    ColorSpec ctTable[1];
} ColorTable;

typedef struct {
    void *baseAddr;
    uint16_t rowBytes;
    Rect bounds;
} BitMap;

typedef struct {
    void *baseAddr;
    uint16_t rowBytes;
    Rect bounds;
    int16_t pmVersion;
    uint8_t unused1[16];
    int16_t pixelSize;
    uint8_t unused2[8];
    ColorTable **pmTable;
    uint8_t unused3[4];
} PixMap;

typedef struct {
    uint8_t unused1[22];
    PixMap **gdPMap;
    uint8_t unused2[36];
} GDevice;

typedef struct {
    uint8_t unused1[80];
    BitMap screenBits;
    uint8_t unused2[108];
    Ptr thePort;
} QDGlobals;
