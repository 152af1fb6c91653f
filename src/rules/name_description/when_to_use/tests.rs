//! Tests of the classifier, on sentences written for them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::cue_set::CueSet;
use super::language::LANGUAGES;
use super::{Trigger, classify};

/// Reports every wrong result at once.
#[track_caller]
fn check(expected: Trigger, descriptions: &[&str]) {
    let results = descriptions.iter().map(|description| (classify(description), description));
    let wrong: Vec<_> = results.filter(|(result, _)| *result != expected).collect();
    assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
}

#[track_caller]
fn stated(descriptions: &[&str]) {
    check(Trigger::Stated, descriptions);
}

#[track_caller]
fn missing(descriptions: &[&str]) {
    check(Trigger::Missing, descriptions);
}

#[track_caller]
fn empty(before: &str, triggers: &[&str]) {
    for trigger in triggers {
        check(Trigger::Empty(trigger), &[&format!("{before} {trigger}."), &format!("{trigger}. {before}")]);
    }
}

#[test]
fn cue_files_are_well_formed() {
    for language in &LANGUAGES {
        assert_eq!(CueSet::parse(language.source).1, [""; 0], "in {}.txt", language.code);
        // Text is lower-cased before matching, so a capital in a cue would never match.
        let mut cues = language.source.lines().filter(|line| !line.starts_with('#'));
        assert_eq!(cues.find(|line| line.contains(char::is_uppercase)), None);
    }
}

#[test]
fn word_lists_spell_out_umlauts() {
    for source in [include_str!("cues/de.txt"), include_str!("empty.txt")] {
        let mut lines = source.lines().filter(|line| !line.starts_with('#'));
        assert_eq!(lines.find(|line| line.contains(['ä', 'ö', 'ü', 'ß'])), None);
    }
}

#[test]
fn malformed_lines_are_reported() {
    let (_, malformed) = CueSet::parse("use @missing\n(maybe) use\nuse ~many\nuse (it\nuse when");
    assert_eq!(malformed, ["use @missing", "(maybe) use", "use ~many", "use (it"]);
}

#[test]
fn english() {
    stated(&[
        "Prunes roses. Use when a bush has finished flowering.",
        "Prunes roses.Use before the first frost.",
        "Prunes roses. **USE FOR**: hedges, climbers.",
        "This skill should be used\nwhen a bush is overgrown.",
        "Prunes roses. Only activate in garden projects.",
        "Prunes roses. Triggers: deadhead, trim, cut back.",
        "Prunes roses. 'trim my roses', 'what's wrong with this bush'",
        "When a bush is overgrown, plans the cuts.",
        "Used by the planner when a bush needs cutting.",
        "Adds drainage when water is the problem.",
        "Prunes roses. Use early in March after the last frost.",
        "Rules to follow when pruning roses.",
        "The client has an overgrown hedge and wants it gone.",
        "Prunes roses. Ideal for neglected gardens.",
    ]);
    missing(&[
        "",
        "Rose pruner",
        "Prunes roses for gardeners, using sharp shears.",
        "An easy to use planner for gardens.",
        "Detects when watering has stopped.",
        "Manages database triggers, views and indexes.",
        "Explains mulch and when to use compost.",
        "Adds the user's roses to the gardener's list.",
        "Prunes roses. Invoke with /prune.",
        "Writes \"beds.csv\" and \"paths.csv\".",
    ]);
}

#[test]
fn english_imperatives() {
    for verb in ["Load", "Read", "Run", "Apply", "Consult", "Reach for", "Refer to", "Follow"] {
        for situation in ["before the first cut", "after a storm", "when a bush is overgrown", "for hedges"] {
            stated(&[&format!("Pruning rules. {verb} this {situation}.")]);
        }
    }
    stated(&[
        "Pruning rules. Read this file before the first cut.",
        "Pruning rules. Must be read before the first cut.",
        "Pruning rules. Apply to climbing roses.",
        "After a storm, lists the broken branches.",
        "Prunes roses. For climbers, use this skill.",
    ]);
    missing(&["Read and write garden plans.", "Run the sprinklers and log the result.", "Check for aphids."]);
}

#[test]
fn empty_triggers() {
    empty(
        "Prunes roses.",
        &[
            "Use when needed",
            "Use as appropriate",
            "Use when you need this skill",
            "Use it as you see fit",
            "This skill should be used whenever it's relevant",
            "Use PROACTIVELY",
            "Triggers: as needed",
        ],
    );
    empty("Schneidet die Rosen.", &["Bei Bedarf verwenden", "Nutze diesen Skill, wenn nötig", "Einsatz bei Bedarf"]);
    empty("修剪玫瑰。", &["必要时使用", "当你需要时使用此技能", "按需调用"]);
    empty("장미를 다듬는다.", &["필요 시 사용", "필요할 때 사용하세요", "필요한 경우 이 스킬을 사용합니다"]);
    empty("バラを剪定する。", &["必要に応じて使用する", "必要なときに使う"]);
    empty("Poda los rosales.", &["Úsalo cuando sea necesario"]);
    empty("Poda as roseiras do jardim.", &["Use quando necessário"]);
    empty("Taille les rosiers.", &["À utiliser si nécessaire", "À utiliser en cas de besoin"]);
    empty("Обрезает розы.", &["Используй при необходимости"]);
    check(Trigger::Empty("use when needed"), &["Prunes roses, use when needed", "Prunes roses (use when needed)."]);
    check(Trigger::Empty("when needed"), &["Prunes roses when needed."]);
}

#[test]
fn a_real_trigger_counts_beside_an_empty_one() {
    stated(&[
        "Use when needed. Use after a storm.",
        "Use when needed, such as after a storm.",
        "Use when needed to shape a hedge.",
        "Use for hedges as needed.",
        "Use when a pruning plan is needed.",
        "Use when you need:\n- a plan\n- a calendar",
        "Use when you need... a pruning plan.",
        "Use when you need .NET help.",
        "Prunes roses. Use only when asked.",
        "Bei Bedarf an einem Schnittplan verwenden.",
        "需要修剪玫瑰时使用。",
        "가지치기 계획(연간) 필요 시 사용",
        "剪定が必要なときに使う。",
    ]);
}

#[test]
fn a_negation_alone_is_not_a_trigger() {
    missing(&[
        "Prunes roses. Do not use when the user asks about trees.",
        "Prunes roses. Don’t use this skill for trees, e.g. when felling oaks.",
        "Prunes roses. Should not be used when it freezes.",
        "Prunes roses. Do NOT use when:\n- the user wants a lawn\n- it freezes",
        "장미를 다듬는다. 나무를 벨 때는 사용하지 않는다.",
        "バラを剪定する。木を切る場合には使用しない。",
        "修剪玫瑰。不适用于砍树。",
        "修剪玫瑰。砍树时不要使用。",
        "Poda los rosales. No usar cuando el usuario quiere talar.",
        "Poda as roseiras. Não use quando o usuário quiser cortar árvores.",
        "Taille les rosiers. Ne pas utiliser quand il gèle.",
        "Schneidet die Rosen. Nicht verwenden, wenn es friert.",
        "Schneidet die Rosen. Bei Frost nicht verwenden.",
        "Обрезает розы. Не используй, когда нужно спилить дерево.",
    ]);
    stated(&[
        "Do not use for trees. Use when a rose is overgrown.",
        "Not for trees, use when a rose is overgrown.",
        "Use for roses, not for trees.",
        "バラを切るときに使う。木には使わない。",
    ]);
}

#[test]
fn korean() {
    stated(&[
        "장미를 다듬는다. 가지치기 질문에 사용.",
        "장미를 다듬는다. 정원 정리 시 사용",
        "덤불이 너무 자랐을 때 이 스킬을 쓴다.",
        "장미를 다듬는다. \"장미 좀 잘라줘\"",
        "덤불이 너무 자랐을 때 가지치기 순서를 알려 준다.",
        "정원 정리 시, 가지치기 순서를 정한다.",
        "장미를 살리고 싶다면 순서를 알려 준다.",
        "사용자가 가지치기를 원하는 경우 계획을 세운다.",
    ]);
    missing(&[
        "장미를 다듬는다. 전용 가위를 사용한다.",
        "캐시 사용 현황을 정리한다.",
        "정원 API를 사용해 일정을 만든다.",
    ]);
}

#[test]
fn japanese() {
    stated(&[
        "バラを剪定する。枝が伸びすぎたときに使う。",
        "バラを剪定する。庭の手入れ時に使用。",
        "「バラを切って」と言われたら計画を立てる。",
        "バラの剪定。トリガー：剪定、枝切り",
        "バラを剪定する。「剪定」「枝切り」で起動。",
    ]);
    missing(&[
        "バラの剪定計画を作成する。",
        "専用の API を使用して水やりの時間を記録する。",
        "同時に使用できる道具を一覧にする。",
    ]);
}

#[test]
fn chinese() {
    stated(&[
        "修剪玫瑰。当用户想整理花园时使用。",
        "修剪玫瑰。當使用者提到花園時觸發。",
        "修剪玫瑰，适用于枝条过密的花园。",
        "修枝计划。枝条过密时，协助安排修剪顺序。",
        "修枝计划。用户要整理花园，给出修剪顺序。",
        "修剪玫瑰前必须阅读的规范，在动剪刀时遵循。",
        "修剪玫瑰。觸發詞：修枝、整理",
        "修剪玫瑰。“帮我剪一下枝”",
    ]);
    missing(&["修剪玫瑰并生成养护计划。", "使用园艺接口实时记录浇水，用于统计。", "分析當前花園，同時使用兩種模型。"]);
}

#[test]
fn spanish() {
    stated(&[
        "Poda rosales. Úsalo cuando el seto crezca.",
        "Poda rosales. Usar para setos.",
        "Cuando alguien quiere podar.",
    ]);
    missing(&["Poda los rosales para jardineros.", "Genera un plan de riego y usa la API del tiempo."]);
}

#[test]
fn portuguese() {
    stated(&[
        "Poda roseiras. Use quando a sebe crescer.",
        "Poda roseiras. Use na fase de plantio.",
        "Deve ser usada ao podar.",
    ]);
    missing(&["Poda as roseiras do jardim.", "Gera um plano de rega. Ativação: /regar"]);
}

#[test]
fn french() {
    stated(&["Taille les rosiers. À utiliser pour les haies.", "Taille les rosiers lorsque l’utilisateur le demande."]);
    missing(&["Taille les rosiers pour les jardiniers.", "Génère un plan d'arrosage facile à utiliser."]);
}

#[test]
fn german() {
    stated(&[
        "Schneidet Rosen. Verwenden, wenn die Hecke wuchert.",
        "Schneidet Rosen. Bei wuchernden Hecken einsetzen.",
        "Nutze diesen Skill für Hecken.",
        "Rosenschnitt planen. Anwendungsfall verwilderte Hecke.",
        "Rosenschnitt. Einsatz bei Sturmschäden.",
        "Rosenschnitt. Lädt, wenn eine Hecke wuchert.",
        "Rosenschnitt. Laedt bei Sturmschaeden.",
        "Rosenschnitt. Setze diesen Skill im Frühjahr ein.",
        "Rosenschnitt. Vor dem ersten Frost aufrufen.",
        "Liegt ein Sturmschaden vor, plant der Skill den Schnitt.",
        "Pächterin hat eine Abmahnung wegen der Hecke erhalten.",
        "Nachbar will die Hecke kürzen lassen. Liefert einen Brief.",
        "Rosenschnitt. Suchbegriffe: Hecke, Schere.",
        "Rosenschnitt. Wie tief darf ich die Hecke schneiden?",
    ]);
    missing(&[
        "Schneidet Rosen für Gärtner.",
        "Erstellt einen Gießplan und nutzt die Wetterdaten.",
        "Lädt die Wetterdaten und warnt, wenn es friert.",
        "Prüft, ob die Hecke geschnitten werden muss. Benötigt Python.",
        "Schnittplan nach Sorte und Alter erstellen.",
        "Schneidet die Rosen. Nutze diesen Skill nicht, wenn es friert.",
        "Schneidet die Rosen. Nicht geeignet für Bäume.",
    ]);
}

#[test]
fn russian() {
    stated(&["Обрезает розы. Используй, когда куст разросся.", "Обрезает розы. Применять для живых изгородей."]);
    missing(&["Обрезает розы", "Составляет план полива, используя данные о погоде."]);
}

#[test]
fn other_languages_are_not_classified() {
    check(
        Trigger::UnsupportedLanguage,
        &[
            "Pota le rose del giardino. Usa quando l'utente chiede di tagliare una siepe.",
            "Genera piani settimanali completi",
            "Snoeit de rozen in de tuin en maakt een planning.",
            "Cắt tỉa hoa hồng trong vườn.",
            "Bahçedeki gülleri budar ve bir plan hazırlar.",
            "Przycina róże w ogrodzie i układa plan.",
            "Обрізає троянди та складає план поливу.",
            "Подрязва розите и се грижи за градината.",
            "Memangkas mawar dan membuat jadwal untuk kebun.",
            "Beskär rosor och gör en plan.",
            "يقلم الورود في الحديقة",
            "ตัดแต่งกุหลาบในสวน",
            "Prunes the roses in a garden. Dùng khi người dùng muốn tỉa cây.",
        ],
    );
}

#[test]
fn mixed_languages() {
    stated(&["修剪玫瑰。Use when a bush is overgrown.", "Prunes the roses of a garden. 가지치기 요청에 사용."]);
    missing(&[
        "Prunes roses. 장미를 다듬는다.",
        "Lists the gardens of Kraków and Łódź for the visitor, with opening hours.",
    ]);
}

#[test]
fn decomposed_text_gives_the_same_result() {
    for description in ["가지치기 질문에 사용.", "À utiliser pour les haies."] {
        stated(&[&description.nfd().collect::<String>()]);
    }
}

#[test]
fn long_repetitive_text_is_classified() {
    for piece in ["「", "a", "use ", "当", "{ a b ", "\n", " ", "\u{301}"] {
        assert_eq!(classify(&piece.repeat(20_000)), Trigger::Missing, "{piece:?}");
    }
    assert_eq!(classify(&"Use as needed. ".repeat(20_000)), Trigger::Empty("Use as needed"));
    // Quotations in a row count as things that a user might say, and 때 means "when".
    for piece in ["\"a b\" ", "\"", "' ", "때"] {
        assert_eq!(classify(&piece.repeat(20_000)), Trigger::Stated, "{piece:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_trigger_counts_before_any_text_and_leading_spaces_change_nothing(
        text in "(\\PC|[ \n.,:'\"“”「」]|use |when |needed|必要|때|时|не ){0,60}"
    ) {
        let (after_trigger, after_spaces) = (format!("Use when a rose is overgrown. {text}"), format!("  {text}"));
        prop_assert_eq!(classify(&after_trigger), Trigger::Stated);
        prop_assert_eq!(classify(&after_spaces), classify(&text));
    }
}
