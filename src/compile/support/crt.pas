{ Stands in for Free Pascal's Crt, which breaks lines at column 80 and writes a terminal's codes into the output. }
unit Crt;

{$mode fpc}{$I-}

interface

const
  Black = 0; Blue = 1; Green = 2; Cyan = 3; Red = 4; Magenta = 5; Brown = 6; LightGray = 7;
  DarkGray = 8; LightBlue = 9; LightGreen = 10; LightCyan = 11; LightRed = 12; LightMagenta = 13;
  Yellow = 14; White = 15; Blink = 128;
  BW40 = 0; CO40 = 1; BW80 = 2; CO80 = 3; Mono = 7; Font8x8 = 256; C40 = CO40; C80 = CO80;

type
  TCrtCoord = 1..255;

var
  CheckBreak, CheckEOF, CheckSnow, DirectVideo: Boolean;
  LastMode: Word = CO80;
  TextAttr: Byte = LightGray;
  WindMin: Word = 0;
  WindMax: Word = $184F;
  WindMinX: DWord = 1;
  WindMinY: DWord = 1;
  WindMaxX: DWord = 80;
  WindMaxY: DWord = 25;
  ScreenWidth: LongInt = 80;
  ScreenHeight: LongInt = 25;

procedure AssignCrt(var F: Text);
function KeyPressed: Boolean;
function ReadKey: Char;
function WhereX: TCrtCoord;
function WhereY: TCrtCoord;
procedure ClrScr;
procedure ClrEol;
procedure InsLine;
procedure DelLine;
procedure LowVideo;
procedure HighVideo;
procedure NormVideo;
procedure NoSound;
procedure CursorOn;
procedure CursorOff;
procedure CursorBig;
procedure TextMode(Mode: Word);
procedure TextColor(Color: Byte);
procedure TextBackground(Color: Byte);
procedure Window(X1, Y1, X2, Y2: Byte);
procedure GotoXY(X, Y: TCrtCoord);
procedure Delay(Milliseconds: Word);
procedure Sound(Hertz: Word);

implementation

{ The empty name stands for stdin or stdout. }
procedure AssignCrt(var F: Text);
begin
  Assign(F, '');
end;

var
  TimesAsked: LongInt = 0;

{ Only a program that keeps asking is told of a key. So a wait for one ends, and work that a key would stop goes on. }
function KeyPressed: Boolean;
begin
  TimesAsked := (TimesAsked + 1) mod 10000000;
  KeyPressed := TimesAsked = 0;
end;

{ The next character of the input, and Enter after its end. }
function ReadKey: Char;
var
  Key: Char = #13;
begin
  if not Eof(Input) then Read(Input, Key);
  if (IOResult <> 0) or (Key = #10) then Key := #13;
  ReadKey := Key;
end;

function WhereX: TCrtCoord; begin WhereX := 1; end;
function WhereY: TCrtCoord; begin WhereY := 1; end;
procedure ClrScr; begin end;
procedure ClrEol; begin end;
procedure InsLine; begin end;
procedure DelLine; begin end;
procedure LowVideo; begin end;
procedure HighVideo; begin end;
procedure NormVideo; begin end;
procedure NoSound; begin end;
procedure CursorOn; begin end;
procedure CursorOff; begin end;
procedure CursorBig; begin end;
procedure TextMode(Mode: Word); begin end;
procedure TextColor(Color: Byte); begin end;
procedure TextBackground(Color: Byte); begin end;
procedure Window(X1, Y1, X2, Y2: Byte); begin end;
procedure GotoXY(X, Y: TCrtCoord); begin end;
procedure Delay(Milliseconds: Word); begin end;
procedure Sound(Hertz: Word); begin end;

end.
