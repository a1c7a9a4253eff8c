//! Hands a target to libFuzzer. A panic does not end the search: the shortest input for each place is kept.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_int};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic};

use coinbox::sim::Rng;

use crate::{TARGETS, Target};

unsafe extern "C" {
    fn LLVMFuzzerMutate(start: *mut u8, length: usize, room: usize) -> usize;
    fn LLVMFuzzerRunDriver(
        count: &mut c_int,
        arguments: &mut *const *const c_char,
        each: extern "C" fn(*const u8, usize) -> c_int,
    ) -> c_int;
}

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap();
    TARGETS.iter().find(|target| target.name == name).expect("a target of that name")
});
static LAST_PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);
static SHORTEST: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz")
}

extern "C" fn each(start: *const u8, length: usize) -> c_int {
    // SAFETY: libFuzzer gives an allocation of that length, which lives through the call.
    let input = unsafe { std::slice::from_raw_parts(start, length) };
    let _ = panic::catch_unwind(|| (TARGET.run)(input));
    // It may have been on a job's thread.
    if let Some((place, message)) = LAST_PANIC.lock().unwrap().take() {
        let mut shortest = SHORTEST.lock().unwrap();
        let path = folder().join(format!("{place}.{}", TARGET.name));
        if !shortest.contains_key(&place) {
            println!("FAULT {}: {message}", path.display());
        }
        if shortest.get(&place).is_none_or(|&before| length < before) {
            shortest.insert(place, length);
            fs::write(path, input).unwrap();
        }
    }
    0
}

/// libFuzzer knows neither varints nor decimals, so half of the time one of them becomes an extreme.
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerCustomMutator(start: *mut u8, length: usize, room: usize, seed: u32) -> usize {
    let random = &mut Rng::new(seed.into());
    if length == 0 || length + 20 > room || random.chance(1, 2) {
        // SAFETY: these are libFuzzer's own arguments.
        return unsafe { LLVMFuzzerMutate(start, length, room) };
    }
    // SAFETY: libFuzzer lends `room` bytes for the call.
    let bytes = unsafe { std::slice::from_raw_parts_mut(start, room) };
    let bits = [0, 1, 7, 8, 15, 16, 24, 31, 32, 32, 63, 64][random.below(12) as usize];
    let extreme = (1u128 << bits).wrapping_sub(random.below(3).into()) as u64;
    let at = random.below(length as u32) as usize;
    let (old, new) = match bytes[at..length].iter().take_while(|byte| byte.is_ascii_digit()).count() {
        digits @ 1.. if random.chance(3, 4) => (digits, extreme.to_string().into_bytes()),
        _ => (
            bytes[at..length].iter().position(|&byte| byte < 128).map_or(1, |last| last + 1),
            postcard::to_stdvec(&extreme).unwrap(),
        ),
    };
    bytes.copy_within(at + old..length, at + new.len());
    bytes[at..][..new.len()].copy_from_slice(&new);
    length - old + new.len()
}

#[test]
fn list() {
    TARGETS.iter().for_each(|target| println!("\ntarget {}", target.name));
}

#[test]
fn search() {
    let (corpus, seeds) = (folder().join(TARGET.name), (TARGET.seeds)());
    fs::create_dir_all(&corpus).unwrap();
    (0..).zip(&seeds).for_each(|(number, seed)| fs::write(corpus.join(format!("seed-{number}")), seed).unwrap());
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().unwrap();
        let stem = Path::new(place.file()).file_stem().unwrap().to_string_lossy();
        *LAST_PANIC.lock().unwrap() = Some((format!("{stem}-{}", place.line()), panic.to_string().replace('\n', " ")));
    }));
    let arguments = [
        TARGET.name.to_owned(),
        corpus.display().to_string(),
        format!("-artifact_prefix={}-", corpus.display()),
        format!("-max_total_time={}", env::var("FUZZ_SECONDS").unwrap()),
        format!("-max_len={}", seeds.iter().map(Vec::len).max().unwrap() + 1024),
        "-timeout=10".into(),
        "-rss_limit_mb=1024".into(),
        "-verbosity=0".into(),
        "-print_funcs=0".into(),
        "-print_final_stats=1".into(),
    ];
    println!("\nFuzzing {}", TARGET.name);
    let arguments = arguments.map(|argument| CString::new(argument).unwrap());
    let pointers = Vec::from_iter(arguments.iter().map(|argument| argument.as_ptr()).chain([std::ptr::null()]));
    // SAFETY: the count is that of the pointers, whose strings outlive the call. It ends the process.
    unsafe { LLVMFuzzerRunDriver(&mut (arguments.len() as c_int), &mut pointers.as_ptr(), each) };
}
