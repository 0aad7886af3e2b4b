function trackProperties() {
  return { id: "persistentID", title: "name", artist: "artist", album: "album", seconds: "duration" };
}

// What is playing, or null for a streamed track, which Music does not let scripts reach.
function describedTrack(music, properties) {
  return orNull([-1728, -1731], () => fields(music.currentTrack, properties));
}

function playingTrack() {
  const music = runningApp("Music");
  if (music.playerState() === "stopped") refuse("not_found", "Nothing is playing.", "Play something first.");
  if (!describedTrack(music, { title: "name" }))
    refuse(
      "unsupported",
      "This song is streamed, and Music lets scripts reach only those in the library.",
      "The user can do it in Music, or add the song to their library first.",
    );
  return music.currentTrack();
}

// What Control Center shows as playing. MediaRemote is a private framework, so any part may be missing.
function nowPlaying() {
  $.NSBundle.bundleWithPath("/System/Library/PrivateFrameworks/MediaRemote.framework").load;
  const info = $.NSClassFromString("MRNowPlayingRequest")?.localNowPlayingItem?.nowPlayingInfo;
  const read = (key) => info?.valueForKey?.(`kMRMediaRemoteNowPlayingInfo${key}`)?.js ?? null;
  return { title: read("Title"), artist: read("Artist"), album: read("Album") };
}

function tracksMatching(text) {
  const test = { _or: ["name", "artist", "album"].map((property) => ({ [property]: { _contains: text } })) };
  return Application("Music").tracks.whose(test)();
}
