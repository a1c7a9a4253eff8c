//! Being heard on Windows, where the executable has no console of its own, so that a double click opens none.

/// Joins the console of the terminal that started the program, if one did. Output that is redirected stays so.
#[cfg(windows)]
pub(super) fn attach() {
    use windows_sys::Win32::System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
        SetStdHandle,
    };
    // SAFETY: the calls take only numbers and this process's own handles.
    unsafe {
        let inherited = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].map(|id| (id, GetStdHandle(id)));
        let redirected = inherited.map(|(id, handle)| is_file_or_pipe(handle).then_some((id, handle)));
        AttachConsole(ATTACH_PARENT_PROCESS);
        for (id, handle) in redirected.into_iter().flatten() {
            SetStdHandle(id, handle);
        }
    }
}

#[cfg(windows)]
fn is_file_or_pipe(handle: windows_sys::Win32::Foundation::HANDLE) -> bool {
    use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType};
    // SAFETY: any handle may be asked about, even one that is not valid.
    matches!(unsafe { GetFileType(handle) }, FILE_TYPE_DISK | FILE_TYPE_PIPE)
}

/// Shows the error that ends the program in a message box, if stderr leads nowhere.
#[cfg(windows)]
pub fn show_if_unheard(error: impl std::fmt::Display) {
    use std::os::windows::io::AsRawHandle;
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};
    if std::io::stderr().as_raw_handle().is_null() {
        let text: Vec<u16> = format!("{error:#}\0").encode_utf16().collect();
        let style = MB_ICONERROR | MB_SETFOREGROUND;
        // SAFETY: both strings end in zeros.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), windows_sys::w!("Coinbox"), style) };
    }
}

/// Does nothing, since desktops here keep a program's stderr in their logs.
#[cfg(not(windows))]
pub fn show_if_unheard(_error: impl std::fmt::Display) {}
