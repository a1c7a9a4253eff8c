/* coinbox.com, which runs the coinbox.exe beside it and waits for it.
 *
 * coinbox.exe has no console, so that a double click opens none. But a terminal does not wait for such a program, and
 * would take the lines that are typed for it. Asked for "coinbox", a terminal prefers the .com. */

#include <windows.h>

/* Ctrl-C is for the game, which shares the console. */
static BOOL WINAPI ignore(DWORD event) { return TRUE; }

int main(void) {
    static wchar_t path[32768];
    DWORD length = GetModuleFileNameW(NULL, path, ARRAYSIZE(path)), status = 1;
    lstrcpyW(path + length - 3, L"exe");
    STARTUPINFOW startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION game;
    SetConsoleCtrlHandler(ignore, TRUE);
    if (!CreateProcessW(path, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &startup, &game)) {
        static const char message[] = "coinbox: cannot start the coinbox.exe that belongs beside coinbox.com\r\n";
        WriteFile(startup.hStdError, message, sizeof message - 1, &length, NULL);
        return 1;
    }
    WaitForSingleObject(game.hProcess, INFINITE);
    GetExitCodeProcess(game.hProcess, &status);
    return status;
}
